package term

import (
	"maps"
	"slices"
	"strconv"

	"github.com/eta/eta/core"
)

// Lanes writes each lane's figures and draws its newest runs.
func (s *Screen) Lanes(lanes map[string]core.LaneStats) {
	var rows [][]Cell
	windowed := false
	for _, name := range slices.Sorted(maps.Keys(lanes)) {
		stats := lanes[name]
		windowed = windowed || stats.Runs24h > 0 && stats.Runs24h < stats.RunsTotal
		row := []Cell{Text(Bold, name)}
		for _, text := range []string{
			strconv.Itoa(stats.RunsTotal), strconv.Itoa(stats.Runs3h), strconv.Itoa(stats.Runs24h), orDash(stats.SuccessRate, percent),
			orDash(stats.MedianRunSeconds, core.FormatDuration), orDash(stats.SlowRunSeconds, core.FormatDuration), strconv.Itoa(stats.FailStreak),
		} {
			row = append(row, Text(Plain, text))
		}
		rows = append(rows, append(row, sparkline(stats.Recent)))
	}
	s.Table([]Column{
		{Title: "LANE", Whole: true}, {Title: "RUNS", Right: true}, {Title: "3H", Right: true, Spare: 5}, {Title: "24H", Right: true, Spare: 4},
		{Title: "OK", Right: true}, {Title: "TYPICAL", Right: true}, {Title: "SLOW", Right: true, Spare: 2},
		{Title: "STREAK", Right: true, Spare: 3}, {Title: "RECENT", Spare: 1},
	}, rows)
	if windowed {
		s.Line(Dim, "OK, TYPICAL and SLOW cover the last 24 hours, for a lane that ran in them.")
	}
}

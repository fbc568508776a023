package term

import (
	"maps"
	"slices"

	"github.com/eta/eta/core"
)

// Lanes writes the figures that each lane's estimates go by, draws its newest runs, and adds its trend if it has one.
func (s *Screen) Lanes(lanes map[string]core.LaneStats) {
	names := slices.Sorted(maps.Keys(lanes))
	var rows [][]Cell
	for _, name := range names {
		rows = append(rows, laneRow(name, lanes[name]))
	}
	s.Table([]Column{
		{Title: "LANE", Whole: true}, {Title: "RUNS", Right: true},
		{Title: "3H", Right: true, Spare: 5}, {Title: "24H", Right: true, Spare: 4},
		{Title: "OK", Right: true}, {Title: "TYPICAL", Right: true}, {Title: "SLOW", Right: true, Spare: 2},
		{Title: "STREAK", Right: true, Spare: 3}, {Title: "RECENT", Spare: 1},
	}, rows)
	for _, name := range names {
		if trend := lanes[name].Trend; trend != nil {
			s.trend(*trend)
		}
	}
}

func laneRow(name string, stats core.LaneStats) []Cell {
	usual := Row("-", "-", "-")
	if forecast := stats.Forecast; forecast != nil {
		usual = Row(
			core.FormatPercent(forecast.SuccessRate),
			orDash(forecast.TypicalRunSeconds, core.FormatDuration),
			orDash(forecast.SlowRunSeconds, core.FormatDuration),
		)
	}
	return slices.Concat(
		[]Cell{Text(Bold, name)},
		Row(core.FormatCount(stats.RunsTotal), core.FormatCount(stats.Runs3h), core.FormatCount(stats.Runs24h)),
		usual,
		[]Cell{Text(Plain, core.FormatCount(stats.FailStreak)), sparkline(stats.Recent)},
	)
}

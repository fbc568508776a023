package term

import (
	"math"
	"strings"

	"github.com/eta/eta/core"
)

const trendBarWidth = 24

// trend writes whether a lane has changed, then its weeks or months.
func (s *Screen) trend(trend core.LaneTrend) {
	s.Put("\n")
	for _, finding := range trend.Findings() {
		lines := finding.Lines()
		s.Line(verdictStyle(finding.Verdict), lines[0])
		for _, line := range lines[1:] {
			s.Line(Plain, line)
		}
	}
	if len(trend.Periods) > 1 {
		s.Put("\n")
		s.periods(trend)
	}
}

func verdictStyle(verdict string) Style {
	switch verdict {
	case "slower", "less_reliable":
		return Yellow
	case "faster", "more_reliable":
		return Cyan
	}
	return Plain
}

func (s *Screen) periods(trend core.LaneTrend) {
	var longest float64
	for _, period := range trend.Periods {
		if period.RunSeconds != nil {
			longest = max(longest, *period.RunSeconds)
		}
	}
	var rows [][]Cell
	for _, period := range trend.Periods {
		row := Row(period.Label, core.FormatCount(period.Runs), core.FormatPercent(period.SuccessRate))
		row = append(row, Text(Plain, orDash(period.RunSeconds, core.FormatDuration)))
		if period.RunSeconds != nil && longest > 0 {
			row = append(row, Text(Cyan, strings.Repeat("▇", int(math.Ceil(*period.RunSeconds/longest*trendBarWidth)))))
		}
		rows = append(rows, row)
	}
	measure := strings.ToUpper(trend.Measure)
	s.Table([]Column{
		{Title: strings.ToUpper(trend.Period)}, {Title: "RUNS", Right: true, Spare: 1}, {Title: "OK", Right: true},
		{Title: measure, Right: true}, {Spare: 2},
	}, rows)
	s.Linef(Dim, "%s here is of the runs that succeeded.", measure)
}

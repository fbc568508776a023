package term

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

const maxPlotWidth = 64

func (s *Screen) plotWidth() int {
	if width := s.Width(); width > 0 {
		return max(min(width-1, maxPlotWidth), 20)
	}
	return maxPlotWidth
}

// spread draws how likely each finish time is, from the 1st percentile to the 96th: the tail beyond
// would squash the rest.
func (s *Screen) spread(answer core.Answer) {
	const rows, eighths = 3, 8
	curve, width := answer.CurveSeconds[:96], s.plotWidth()
	first, step := curve[0], (curve[len(curve)-1]-curve[0])/float64(width)
	if step <= 0 {
		return
	}
	density, top := make([]float64, width), 0.0
	for column := range density {
		// Five columns wide, to smooth out the simulation's own noise.
		middle := first + (float64(column)+0.5)*step
		density[column] = percentileOf(curve, middle+2.5*step) - percentileOf(curve, middle-2.5*step)
		top = max(top, density[column])
	}
	column := func(seconds float64) int { return min(int((seconds-first)/step), width-1) }
	likely, worst := column(*answer.LikelySeconds), column(*answer.WorstSeconds)
	s.Put("\n")
	for row := rows - 1; row >= 0; row-- {
		bars := make([]rune, width)
		for i, value := range density {
			bars[i] = []rune(" ▁▂▃▄▅▆▇█")[min(max(int(math.Ceil(value/top*rows*eighths))-row*eighths, 0), eighths)]
		}
		s.Put(s.Paint(Cyan, string(bars[:worst+1])), s.Paint(Dim, string(bars[worst+1:])), "\n")
	}
	axis := []rune(strings.Repeat("─", width))
	axis[likely], axis[worst] = '┬', '┬'
	s.Put(s.Paint(Dim, string(axis)), "\n")
	s.mark(likely, width, "50% "+finishLabel(answer, *answer.LikelyAt, *answer.LikelySeconds))
	s.mark(worst, width, "90% "+finishLabel(answer, *answer.WorstAt, *answer.WorstSeconds))
}

// mark points a label at a column, from whichever side has room, or else from below.
func (s *Screen) mark(column, width int, label string) {
	switch {
	case column+2+len(label) <= width:
		s.Put(strings.Repeat(" ", column), "└ ", label, "\n")
	case column > len(label):
		s.Put(strings.Repeat(" ", column-len(label)-1), label, " ┘\n")
	default:
		s.Put(strings.Repeat(" ", column), "│\n", strings.Repeat(" ", max(width-len(label), 0)), label, "\n")
	}
}

// finishLabel gives a length where a time of day would be too coarse or too long. Both labels take the
// form that suits the later one.
func finishLabel(answer core.Answer, at string, seconds float64) string {
	t, err := time.Parse(time.RFC3339, at)
	worst := *answer.WorstSeconds
	if err != nil || answer.ClockStartsWhen != nil || worst < 5*60 || worst > 20*60*60 {
		return "within " + core.FormatDuration(seconds)
	}
	asOf, _ := time.Parse(time.RFC3339, answer.AsOf) // the core wrote it
	if zone, err := time.LoadLocation(answer.Timezone); err == nil {
		return "by " + ShortMoment(t, asOf.In(zone))
	}
	return "by " + ShortMoment(t, asOf.In(t.Location()))
}

func percentileOf(curve []float64, seconds float64) float64 {
	for i, at := range curve {
		if seconds < at {
			if i == 0 {
				return 0
			}
			return float64(i) - (at-seconds)/(at-curve[i-1])
		}
	}
	return float64(len(curve) - 1)
}

// calibration draws, for each chance that eta gave, how often the work was really done by then.
func (s *Screen) calibration(score core.BacktestScore) {
	const labels = len("90% ") + len(" over 99%")
	width := s.plotWidth() - labels
	s.Line(Dim, "Chance given (│) and share done (█):")
	for i := 1; i < len(score.Calibration); i += 2 {
		point := score.Calibration[i]
		done := int(math.Round(point.Held * float64(width)))
		given := int(math.Round(point.Promised * float64(width)))
		bar := []rune(strings.Repeat("█", done) + strings.Repeat("·", width-done))
		s.Put(fmt.Sprintf("%3s ", core.FormatPercent(point.Promised)), s.Paint(Cyan, string(bar[:given])), s.Paint(Bold, "│"),
			s.Paint(Cyan, string(bar[given+1:])), fmt.Sprintf(" %4s\n", core.FormatPercent(point.Held)))
	}
}

package term

import (
	"strings"
	"time"

	"github.com/eta/eta/core"
)

// RunWords says how long each run has left as a list of sentences, which needs no fixed-width font.
func (s *Screen) RunWords(rows []core.SessionRow, now time.Time) {
	for _, row := range rows {
		for _, view := range row.RunEstimates {
			indent := strings.Repeat("  ", min(max(view.Depth-row.RunEstimates[0].Depth, 0), maxIndent))
			name := strings.Join(strings.Fields(runName(view)), " ")
			words := timeLeftWords(view, now)
			if view.Batch != nil {
				words = batchCounts(*view.Batch) + "; " + words
			}
			s.Line(Plain, indent+"- "+name+": "+words)
			if text := problemText(view); text != "" {
				s.Line(Plain, indent+"  "+text)
			}
		}
	}
}

func timeLeftWords(view core.RunEstimateView, now time.Time) string {
	readout := core.EstimateReadout(view, now)
	var words string
	switch {
	case !view.Estimated():
		words = "no estimate yet"
	case readout.LeftMs > 0:
		words = strings.Replace(readout.Text, "~", "about ", 1) + " left"
		if late := core.FormatEstimate(view.HighMs - readout.WorkedMs); late != core.FormatEstimate(readout.LeftMs) {
			words += ", or " + late + " if it runs late"
		}
	case readout.WorkedMs <= view.HighMs:
		words = "almost done"
	default:
		words = "taking longer than expected"
	}
	if view.WaitingSince > 0 {
		words = "waiting for an answer; " + words
	}
	return words + " (" + workedText(readout) + " so far)"
}

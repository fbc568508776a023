package term

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

const problemMark = "⚠"

var readoutStyles = map[string]Style{"live": Cyan, "due": Cyan, "over": Yellow, "paused": Dim}

// Chip is a run's readout, and a muted mark if the model has a lasting problem. A pause is also said in
// a word, which needs no colour.
func Chip(view core.RunEstimateView, now time.Time) Cell {
	readout := core.EstimateReadout(view, now)
	chip := Text(readoutStyles[readout.State], readout.Text)
	if readout.State == "paused" {
		chip = append(chip, Span{Dim, " paused"})
	}
	if view.Problem != nil {
		chip = append(chip, Span{Dim, " " + problemMark})
	}
	return chip
}

// countdown is Chip for a place where a bare working time could be taken for the time left.
func countdown(view core.RunEstimateView, now time.Time) Cell {
	chip := Chip(view, now)
	if !view.Estimated() {
		chip[0] = Span{Dim, "–"}
	}
	return chip
}

// lateText is the 80th percentile of the time left. It is empty where that adds
// nothing to the chip.
func lateText(view core.RunEstimateView, now time.Time) string {
	readout := core.EstimateReadout(view, now)
	late := core.FormatEstimate(view.HighMs - readout.WorkedMs)
	almostSurely := readout.LeftMs == 0 && view.HighMs-readout.WorkedMs < float64(time.Minute.Milliseconds())
	if almostSurely || late == core.FormatEstimate(readout.LeftMs) {
		return ""
	}
	return late
}

// lateMark follows a chip where there is room.
func lateMark(view core.RunEstimateView, now time.Time) Cell {
	late := lateText(view, now)
	if late == "" {
		return nil
	}
	return Text(Dim, " ("+late+" if late)")
}

// RunTree writes sessions with their subagents under them.
func (s *Screen) RunTree(rows []core.SessionRow, now time.Time) {
	if len(rows) == 0 {
		s.Line(Plain, "Nothing is running.")
		s.Line(Dim, "Time a command: eta run -- make test")
		s.Line(Dim, "Or an agent: eta install claude-code")
		return
	}
	var table [][]Cell
	var problems []string
	seen := map[string]bool{}
	for _, row := range rows {
		views := row.RunEstimates
		switch {
		case len(views) == 0 || views[0].Depth == 0:
		case views[0].RunID == row.SessionID:
			// A subagent whose turn is unseen must not seem to hang from the row above.
			views = promoted(views)
		default:
			table = append(table, Row(row.SessionID)) // a session known only by its subagents
		}
		for i, view := range views {
			worked := workedText(core.EstimateReadout(view, now))
			cells := []Cell{Text(Plain, branch(views, i)+runName(view)), countdown(view, now),
				Text(Dim, lateText(view, now)), Text(Dim, worked)}
			if view.Depth == 0 {
				cells = append(cells, Text(Dim, row.SessionID))
			}
			table = append(table, cells)
			if view.Batch != nil {
				table = append(table, []Cell{batchRow(*view.Batch)})
			}
			if text := problemText(view); text != "" && !seen[text] {
				problems = append(problems, text)
				seen[text] = true
			}
		}
	}
	s.Table([]Column{
		{Title: "run"},
		{Title: "left"},
		{Title: "if late", Spare: 1},
		{Title: "worked", Right: true, Spare: 2},
		{Title: "session", Spare: 3},
	}, table)
	for _, text := range problems {
		s.Line(Dim, text)
	}
}

// batchRow goes under a batch's countdown, so that both fit a narrow terminal. Its bar draws the counts beside it.
func batchRow(batch core.BatchView) Cell {
	const barWidth = 8
	row := Text(Plain, "  ")
	if batch.Total > 0 {
		full := min(max(batch.Done, 0), batch.Total) * barWidth / batch.Total
		row = append(row, Span{Cyan, strings.Repeat("█", full)}, Span{Dim, strings.Repeat("░", barWidth-full) + " "})
	}
	row = append(row, Span{Plain, batchCounts(batch)})
	if batch.Running > 0 {
		row = append(row, Span{Dim, ", " + core.FormatCount(batch.Running) + " running"})
	}
	return row
}

func batchCounts(batch core.BatchView) string {
	if batch.Total == 0 {
		return Counts(batch.Done, batch.Failed, 0)
	}
	return core.FormatCount(batch.Done) + "/" + core.FormatCount(batch.Total) + failures(batch.Failed)
}

// promoted puts the first view at the top level, and those below it as much higher.
func promoted(views []core.RunEstimateView) []core.RunEstimateView {
	levels := views[0].Depth
	views = slices.Clone(views)
	for i := range views {
		views[i].Depth = max(views[i].Depth-levels, 0)
	}
	return views
}

// workedText rounds down where the time left rounds up, so that the two add up to the whole.
func workedText(readout core.Readout) string {
	return core.FormatEstimate(math.Floor(readout.WorkedMs/1000) * 1000)
}

func problemText(view core.RunEstimateView) string {
	if view.Problem == nil {
		return ""
	}
	return problemMark + " model problem (" + view.Problem.Reason + "): " + view.Problem.Message
}

// runName falls back on the lane, whose last part is a subagent's type.
func runName(view core.RunEstimateView) string {
	if view.Depth > 0 && view.Lane != "" {
		return cmp.Or(view.Label, path.Base(view.Lane))
	}
	return cmp.Or(view.Label, view.Lane, view.RunID)
}

// maxIndent leaves room for a name on a narrow terminal, however deep its run is.
const maxIndent = 6

// branch draws the lines that lead to views[at].
func branch(views []core.RunEstimateView, at int) string {
	var lines strings.Builder
	depth := views[at].Depth
	for level := max(1, depth-maxIndent+1); level <= depth; level++ {
		goesOn, ends := "│ ", "  "
		if level == depth {
			goesOn, ends = "├ ", "└ "
		}
		next := slices.IndexFunc(views[at+1:], func(view core.RunEstimateView) bool { return view.Depth <= level })
		if next >= 0 && views[at+1+next].Depth == level {
			lines.WriteString(goesOn)
		} else {
			lines.WriteString(ends)
		}
	}
	return lines.String()
}

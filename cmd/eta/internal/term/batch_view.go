package term

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

const (
	// mostRunningShown leaves room for the rest of the view on 24 rows.
	mostRunningShown = 8
	// longestItemName is for a pipe, where every row is padded to the longest name.
	longestItemName = 72
	// secondsMatter is the range under which times to the minute would hide the odds.
	secondsMatter = 5 * time.Minute
)

// Batch writes how far a batch has come, when it will end and what is running.
func (s *Screen) Batch(batch Batch) {
	if batch.Ended {
		s.batchEnd(batch)
	} else {
		s.batchProgress(batch)
		s.Put("\n")
		s.batchOdds(batch)
		s.runningItems(batch)
		s.batchGrounds(batch.Answer)
	}
	for _, note := range batch.Notes {
		s.Line(Yellow, note)
	}
}

func (s *Screen) batchEnd(batch Batch) {
	progress := batch.Progress()
	length := core.FormatDuration(batch.Elapsed().Seconds())
	if batch.Failed {
		s.Linef(Red, "%s: failed, after %s.", batch.Title, length)
	} else {
		s.Linef(Bold, "%s: done, in %s.", batch.Title, length)
	}
	s.Line(Plain, Counts(progress.Done, progress.Failed, progress.Total)+".")
}

func (s *Screen) batchProgress(batch Batch) {
	progress := batch.Progress()
	s.Put(s.Paint(Bold, Fit(Escape(batch.Title), s.Width())), "\n")
	if progress.Total > 0 {
		s.shareBar(progress.Share)
	}
	counts := Counts(progress.Done, progress.Failed, progress.Total)
	if progress.ElapsedSeconds > 0 {
		counts += " · " + core.FormatDuration(batch.Elapsed().Seconds()) + " so far"
	}
	s.Line(Plain, counts)
}

// shareBar draws the share of the working time, which may be far from that of the items.
// It rounds down, so that it is full only when the work is done.
func (s *Screen) shareBar(share float64) {
	share = min(max(share, 0), 1)
	label := " " + core.FormatPercent(share) + " by time"
	width := s.plotWidth() - len(" over 99% by time")
	filled := int(share * float64(width))
	s.Put(s.Paint(Cyan, strings.Repeat("█", filled)), s.Paint(Dim, strings.Repeat("░", width-filled)))
	s.Put(label, "\n")
}

func (s *Screen) batchOdds(batch Batch) {
	likely, worst := batch.Range()
	if likely.IsZero() {
		s.Line(Yellow, whyNoRange(batch.Answer))
	} else {
		precise := worst.Sub(batch.Now) < secondsMatter
		s.Line(Bold, "Even odds  "+finishTime(likely, batch.Now, precise))
		s.Line(Plain, "9 in 10    "+finishTime(worst, batch.Now, precise))
	}
	if chance := batch.Chance(); chance != nil {
		style := Plain
		if *chance < 0.5 {
			style = Yellow
		}
		precise := batch.Deadline.Sub(batch.Now).Abs() < secondsMatter
		s.Linef(style, "Chance by %s: %s", clockTime(batch.Deadline, batch.Now, precise), core.FormatPercent(*chance))
	}
	switch {
	case likely.IsZero():
	case restsOnOtherWork(batch.Answer):
		s.Line(Yellow, "Only a guess from other work, until an item finishes.")
	case batch.Answer.Confidence != "normal":
		s.Line(Yellow, "A rough range: few runs have finished.")
	}
}

func restsOnOtherWork(answer core.Answer) bool { return slices.Contains(answer.Sources, "other lanes") }

// whyNoRange leaves out what an answer asks its caller for, as one who follows a batch has no way to give that.
func whyNoRange(answer core.Answer) string {
	reason, _, _ := strings.Cut(answer.Answer, ". ")
	reason = strings.TrimSuffix(reason, ".") + "."
	switch {
	case slices.Contains(answer.Needs, "avg_run_minutes"):
		return reason + " The first item to finish will."
	case slices.Contains(answer.Needs, "remaining_items"):
		return reason
	}
	return answer.Answer
}

func finishTime(at, now time.Time, precise bool) string {
	left := "due now"
	if at.After(now) {
		left = "in " + core.FormatDuration(at.Sub(now).Seconds())
	}
	return clockTime(at, now, precise) + ", " + left
}

func clockTime(at, now time.Time, precise bool) string {
	if precise {
		return at.In(now.Location()).Format("3:04:05 PM")
	}
	return ShortMoment(at, now)
}

// runningItems puts the overdue ones first, then those that have run longest.
func (s *Screen) runningItems(batch Batch) {
	running := slices.Clone(batch.Progress().Running)
	if len(running) == 0 {
		return
	}
	slices.SortStableFunc(running, func(a, b core.RunningItem) int {
		return cmp.Or(cmp.Compare(overdueRank(a), overdueRank(b)), cmp.Compare(b.RunningSeconds, a.RunningSeconds))
	})
	// Rows with no name would all look alike.
	if !slices.ContainsFunc(running, func(item core.RunningItem) bool { return item.Item != "" || item.Overdue }) {
		longest := core.FormatDuration(running[0].RunningSeconds + batch.sinceAnswer().Seconds())
		s.Linef(Plain, "%s running, the longest for %s", core.FormatCount(len(running)), longest)
		return
	}
	title := "RUNNING"
	if slices.ContainsFunc(running, func(item core.RunningItem) bool { return item.Inferred }) {
		title = "LIKELY RUNNING"
	}
	shown := running[:min(len(running), mostRunningShown)]
	rows := make([][]Cell, len(shown))
	for i, item := range shown {
		rows[i] = runningItemRow(item, batch.sinceAnswer())
	}
	s.Put("\n")
	s.Table([]Column{{Title: title}, {Title: "FOR", Right: true}, {Title: "USUALLY", Right: true}}, rows)
	if hidden := len(running) - len(shown); hidden > 0 {
		s.Linef(Dim, "and %s more", core.FormatCount(hidden))
	}
	if running[0].Overdue {
		s.Line(Yellow, "! is far past its usual length")
	}
}

func overdueRank(item core.RunningItem) int {
	if item.Overdue {
		return 0
	}
	return 1
}

func runningItemRow(item core.RunningItem, sinceAnswer time.Duration) []Cell {
	name := Fit(Escape(cmp.Or(item.Item, "(no name)")), longestItemName)
	style, usual := Plain, "-"
	if item.Overdue {
		style, name = Yellow, "! "+name
	}
	if item.UsualSeconds > 0 {
		usual = core.FormatDuration(item.UsualSeconds)
	}
	soFar := core.FormatDuration(item.RunningSeconds + sinceAnswer.Seconds())
	return []Cell{Text(style, name), Text(style, soFar), Text(Dim, usual)}
}

func (s *Screen) batchGrounds(answer core.Answer) {
	if answer.RestsOn == nil {
		return
	}
	s.Put("\n")
	if len(answer.Chain) > 0 && !restsOnOtherWork(answer) {
		s.Line(Plain, "Decides the finish: "+strings.Join(answer.Chain, " → "))
	}
	s.Line(Dim, "Rests on: "+*answer.RestsOn)
}

package term

import (
	"time"

	"github.com/eta/eta/core"
)

// Batch is a followed batch at one moment, which may be later than its answer.
type Batch struct {
	Title         string
	Answer        core.Answer
	Notes         []string
	Ended, Failed bool
	// Now is in the zone that times are written in. Deadline is zero for none.
	Now, Deadline time.Time
}

// Progress is empty when the answer has none.
func (b Batch) Progress() core.BatchProgress {
	if b.Answer.Progress == nil {
		return core.BatchProgress{}
	}
	return *b.Answer.Progress
}

func (b Batch) answeredAt() time.Time {
	at, err := time.Parse(time.RFC3339, b.Answer.AsOf)
	if err != nil {
		return b.Now
	}
	return at
}

// sinceAnswer is in whole seconds, as AsOf is. It is zero for work that has ended.
func (b Batch) sinceAnswer() time.Duration {
	if b.Ended {
		return 0
	}
	return max(b.Now.Sub(b.answeredAt()), 0).Truncate(time.Second)
}

// Elapsed is the time since the batch began, or its whole length once it has ended.
func (b Batch) Elapsed() time.Duration {
	return fromSeconds(b.Progress().ElapsedSeconds) + b.sinceAnswer()
}

// Range gives the times of even odds and of 9 in 10, or zeros when the answer has no clock times.
func (b Batch) Range() (likely, worst time.Time) {
	answer := b.Answer
	if answer.LikelySeconds == nil || answer.WorstSeconds == nil || answer.ClockStartsWhen != nil {
		return likely, worst
	}
	from := b.answeredAt().In(b.Now.Location())
	return from.Add(fromSeconds(*answer.LikelySeconds)), from.Add(fromSeconds(*answer.WorstSeconds))
}

// staleAfter is longer than any follower takes to renew its answer while it is in touch.
const staleAfter = time.Minute

// Chance is that of meeting the deadline. It is nil when there is none, it is not known, or the work has outlived the forecast.
func (b Batch) Chance() *float64 {
	if !b.Deadline.IsZero() && b.Now.After(b.Deadline) {
		return new(0.0)
	}
	if _, worst := b.Range(); !worst.IsZero() && b.Now.After(worst) && b.sinceAnswer() > staleAfter {
		return nil
	}
	return b.Answer.ChanceByDeadline
}

func fromSeconds(seconds float64) time.Duration {
	// An absurd worst case must stay inside a Duration's range.
	const longest = 200 * 365 * 24 * 60 * 60
	return time.Duration(min(seconds, longest) * float64(time.Second))
}

// Counts writes "87 of 200 done, 3 failed". The failed items are among those done, and a total of zero is unknown.
func Counts(done, failed, total int) string {
	text := core.FormatCount(done)
	if total > 0 {
		text += " of " + core.FormatCount(total)
	}
	return text + " done" + failures(failed)
}

func failures(failed int) string {
	if failed == 0 {
		return ""
	}
	return ", " + core.FormatCount(failed) + " failed"
}

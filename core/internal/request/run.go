package request

import (
	"fmt"
	"hash/fnv"
	"math"
	"strings"

	"github.com/eta/eta/hostabi"
)

const (
	// clockSlack is how far after now a run may end, in seconds. Chosen: machines' clocks differ by
	// minutes, and a wrong zone is an hour or more.
	clockSlack = 30 * 60
	// maxName is the most bytes in an item's or a batch's name. It is that of any argument, so that
	// every stored name can be asked about.
	maxName = maxText
)

// Flaw is why a run cannot be true.
type Flaw string

// The flaws, worded to follow "the run".
const (
	NoFlaw         Flaw = ""
	NotFinite      Flaw = "needs finite numbers for started_at, duration_seconds and guess_seconds"
	NegativeLength Flaw = "ends before it starts"
	Before1970     Flaw = "starts before 1970"
	EndsInFuture   Flaw = "ends in the future"
)

// FlawOf is the one rule for whether a run counts, wherever it comes from.
func FlawOf(run hostabi.Run, now hostabi.Instant) Flaw {
	flaw := LastingFlawOf(run)
	if flaw == NoFlaw && run.StartedAt+hostabi.Instant(run.DurationSeconds) > LatestEnd(now) {
		return EndsInFuture
	}
	return flaw
}

// LatestEnd is the time by which a run must have ended to count.
func LatestEnd(now hostabi.Instant) hostabi.Instant { return now + clockSlack }

// LastingFlawOf is the part of [FlawOf] that needs no clock. It decides what is kept: a run that seems
// to end in the future counts again once a clock that stepped back has caught up.
func LastingFlawOf(run hostabi.Run) Flaw {
	switch {
	case !finite(float64(run.StartedAt)) || !finite(run.DurationSeconds) || !finite(run.GuessSeconds):
		return NotFinite
	case run.DurationSeconds < 0:
		return NegativeLength
	case run.StartedAt < 0:
		return Before1970
	}
	return NoFlaw
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// NormalRun gives the run with its lane, item and batch named as they are stored and compared.
func NormalRun(run hostabi.Run) hostabi.Run {
	run.Lane = LaneName(run.Lane)
	run.Item = Name(run.Item)
	run.Batch = Name(run.Batch)
	return run
}

// Name gives the normal form of an item's or a batch's name: trimmed, and within maxName bytes. A longer
// one ends in a digest of the whole, because long commands often differ only in their last words.
func Name(text string) string {
	text = strings.TrimSpace(text)
	if len(text) <= maxName {
		return text
	}
	ending := "…" + Digest(text)
	return strings.ToValidUTF8(text[:maxName-len(ending)], "") + ending
}

// Digest is twelve hex digits that stand for a text. Stored names hold it, so it must never change.
func Digest(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // never fails
	return fmt.Sprintf("%012x", hash.Sum64()&(1<<48-1))
}

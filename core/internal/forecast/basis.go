package forecast

import "github.com/eta/eta/core/internal/evidence"

// hermes-eta's constants. Its authors chose them; none was measured.
const (
	// stuckStreak failures in a row, or a success rate under lowestRate, leave no honest ETA.
	stuckStreak = 3
	lowestRate  = 0.15
	// Under FewRuns runs the range is widened, and the rate is pulled toward priorRate as if by
	// priorRuns more runs, so that one lucky or unlucky run cannot decide it.
	FewRuns   = 5
	priorRate = 0.8
	priorRuns = 2
	// givenSlowFactor makes a slow run out of a length that came with no spread.
	givenSlowFactor = 1.5
	// minElapsed is the least time that a run must have lasted to say anything about its length.
	minElapsed = 60
)

// Origin is where the typical run length came from.
type Origin int

// The origins.
const (
	FromHistory Origin = iota
	FromArgument
	FromGuess
	FromElapsed
	FromOtherLanes
)

// Basis is what a forecast takes one run to be like.
type Basis struct {
	Origin Origin
	// Typical and Slow are run lengths. Typical is zero when nothing gives one.
	Typical, Slow float64
	// Rate is the success rate used and Observed the one seen or given. Both are 1 unless RateKnown.
	Rate, Observed float64
	RateKnown      bool
	// RunsUsed counts the finished runs that these figures came from.
	RunsUsed int
	// Wide means that too little is known of the slow end.
	Wide bool
	// Rough means that the length rests on no finished run of this work and is not known either.
	Rough bool
	// Guesses counts the earlier guesses that corrected this one.
	Guesses int
}

func formulaBasis(work evidence.Work) Basis {
	var basis Basis
	stats, rated := work.Stats, work.Stats
	switch {
	case work.Args.AvgRunMinutes != nil:
		basis.Origin = FromArgument
		stats.Typical = *work.Args.AvgRunMinutes * 60
		stats.P90 = stats.Typical * givenSlowFactor
	case work.Args.GuessMinutes != nil:
		taught := guessed(work.Runs)
		basis.Origin, basis.Rough = FromGuess, stats.Typical == 0
		if len(taught) >= FewRuns {
			basis.Guesses = min(len(taught), clampedRatios)
		}
		stats.Typical = *work.Args.GuessMinutes * 60 * clampedFactor(taught)
		stats.P90, stats.Longest = stats.Typical*givenSlowFactor, 0
	case stats.Typical > 0:
	case len(work.Running) > 0 && work.Running[0] >= minElapsed:
		// A run seen at a random moment is as likely to be in its first half as in its second, and
		// in its first quarter one time in four.
		basis.Origin, basis.Rough = FromElapsed, true
		stats.Typical, stats.P90 = 2*work.Running[0], 4*work.Running[0]
	case work.Others.Typical > 0:
		basis.Origin, basis.Rough, stats = FromOtherLanes, true, work.Others
		if rated.Window == 0 {
			rated = work.Others
		}
	}
	basis.setRate(rated, work.Args.SuccessRate)
	basis.Wide = basis.Rough || basis.Origin == FromHistory && stats.Window < FewRuns || basis.Origin == FromGuess && basis.Guesses == 0
	basis.setLengths(stats)
	return basis
}

func (b *Basis) setRate(stats evidence.Stats, given *float64) {
	b.RunsUsed, b.RateKnown = stats.Window, given != nil || stats.Window > 0
	switch {
	case given != nil:
		b.Rate, b.Observed = *given, *given
	case stats.Window == 0:
		b.Rate, b.Observed = 1, 1
	case stats.Window < FewRuns:
		b.Rate, b.Observed = (float64(stats.Successes)+priorRate*priorRuns)/float64(stats.Window+priorRuns), stats.Rate()
	default:
		b.Rate, b.Observed = stats.Rate(), stats.Rate()
	}
}

func (b *Basis) setLengths(stats evidence.Stats) {
	b.Typical, b.Slow = stats.Typical, max(stats.P90, stats.Typical)
	if b.Wide {
		b.Slow = max(b.Slow, stats.Longest, 2*stats.Typical)
	}
}

package replay

import (
	"math"
	"slices"
)

// Range is a forecast in seconds from now: a median and a 90th percentile.
type Range struct{ Likely, Worst float64 }

// RangeOf gives the range of a sample, which it sorts.
func RangeOf(sample []float64) Range {
	slices.Sort(sample)
	return Range{Likely: quantile(sample, 0.5), Worst: quantile(sample, 0.9)}
}

func quantile(sorted []float64, level float64) float64 {
	whole, fraction := math.Modf(level * float64(len(sorted)-1))
	below := sorted[int(whole)]
	above := sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

// Outcome is how a forecast did against one finish, or the mean of several such.
type Outcome struct {
	// Loss is the pinball loss of likely plus that of worst, and LogMiss likely's absolute error, on log time.
	Loss, LogMiss             float64
	DoneByLikely, DoneByWorst float64
}

// Judge gives a forecast's mean outcome over the finishes.
func (q Question) Judge(forecast Range, finishes ...float64) Outcome {
	likely := q.LogTime(forecast.Likely)
	worst := q.LogTime(forecast.Worst)
	var mean Outcome
	for _, finish := range finishes {
		truth := q.LogTime(finish)
		outcome := Outcome{
			Loss:    pinball(truth-likely, 0.5) + pinball(truth-worst, 0.9),
			LogMiss: math.Abs(truth - likely),
		}
		if finish <= forecast.Likely {
			outcome.DoneByLikely = 1
		}
		if finish <= forecast.Worst {
			outcome.DoneByWorst = 1
		}
		mean.Add(outcome, 1/float64(len(finishes)))
	}
	return mean
}

// Add adds another outcome at some weight.
func (o *Outcome) Add(other Outcome, weight float64) {
	o.Loss += weight * other.Loss
	o.LogMiss += weight * other.LogMiss
	o.DoneByLikely += weight * other.DoneByLikely
	o.DoneByWorst += weight * other.DoneByWorst
}

func pinball(excess, level float64) float64 { return max(level*excess, (level-1)*excess) }

// LogTime is the scale that errors are measured on. It counts from a second before the oldest running
// item began, so that "any moment now" is not infinitely wrong.
func (q Question) LogTime(seconds float64) float64 { return math.Log(q.origin() + seconds) }

// Seconds is the inverse of LogTime.
func (q Question) Seconds(logTime float64) float64 { return math.Exp(logTime) - q.origin() }

func (q Question) origin() float64 {
	if len(q.Elapsed) == 0 {
		return 1
	}
	return 1 + slices.Max(q.Elapsed)
}

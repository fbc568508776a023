package forecast

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
)

const (
	// reviewScale makes a review take its given time at the median and twice that at the 90th
	// percentile, as in the formula: ln 2 / ln 9.
	reviewScale = 0.3155
	// typicalOf is how many of the newest runs give the typical length that an answer states. Chosen.
	typicalOf = 20
	// never is the finish of a path that the daily cap holds back for more than maxDays.
	never = 100 * maxDays * day
)

// paceFor models the work from the same origin as the formula's basis, and makes the basis describe it.
func (b *Basis) paceFor(work evidence.Work) *pace {
	lane := newPace(work.Runs)
	rate := work.Args.SuccessRate
	if lane != nil {
		b.describeRuns(lane, rate)
	}
	switch {
	case b.Origin == FromHistory && lane != nil:
		b.Wide = b.RunsUsed < FewRuns
		b.Typical = cmp.Or(trend(work).Recent, evidence.SummariseWindow(work.Runs[max(len(work.Runs)-typicalOf, 0):]).Typical, b.Typical)
	case b.Origin == FromArgument && lane != nil:
		lane.rescale(b.Typical)
	default:
		if lane = paceOfLength(b.Typical); b.Origin == FromGuess {
			taught := guessed(work.Runs)
			lane = paceOfGuess(*work.Args.GuessMinutes*60, taught)
			b.Guesses, b.Wide = len(taught), len(taught) < FewRuns
		}
		if b.RateKnown {
			rate = new(max(b.Rate, lowestRate))
		}
	}
	lane.rate = rate
	if b.Origin == FromGuess {
		b.Typical = lane.quantile(0.5)
	}
	b.setLengths(evidence.Stats{Typical: b.Typical, P90: lane.quantile(0.9)})
	return lane
}

// describeRuns counts all that the simulation looks back on, where the formula counts only a day.
func (b *Basis) describeRuns(lane *pace, givenRate *float64) {
	stats := evidence.Stats{Window: len(lane.past)}
	for _, run := range lane.past {
		if run.ok {
			stats.Successes++
		}
	}
	b.setRate(stats, givenRate)
}

func (f *Forecast) simulate(work evidence.Work) {
	lane := f.paceFor(work)
	f.Trend = trend(work)
	f.countOverdue(work.Running)
	if work.Cron != nil && work.Cron.Stalled {
		f.Refusal = Stalled
		return
	}
	if f.playsBoard(work) {
		f.simulateOnBoard(work)
		return
	}
	batch, limit := newBatch(work, lane, f.Slow), newDailyCap(work)
	outcomes := make([]outcome, paths)
	for path := range outcomes {
		outcomes[path] = limit.hold(batch.play(path), work.Lanes)
	}
	f.conclude(work, outcomes)
}

// hold delays a path for the daily cap. Its waves keep the length that they had without one.
func (c *dailyCap) hold(out outcome, lanes int) outcome {
	if starts := math.Round(out.starts); starts > c.today {
		finish, fits := c.finish(starts, out.finish/waves(starts, lanes), lanes)
		if !fits {
			finish = never
		}
		out.finish, out.capDelay = finish, finish-out.finish
	}
	return out
}

// conclude adds the review to each path and reads the forecast off them all.
func (f *Forecast) conclude(work evidence.Work, outcomes []outcome) {
	var failures float64
	for path := range outcomes {
		failures += outcomes[path].failures
		if review := reviewSeconds(work); review > 0 {
			outcomes[path].finish += float64(review * logLogistic(reviewScale, middle(stratum(path, keyReview), paths)))
		}
	}
	f.Spread = make(Spread, len(outcomes))
	for i, out := range outcomes {
		f.Spread[i] = out.finish
	}
	slices.Sort(f.Spread)
	typical, late := f.Spread.around(0.5, outcomes), f.Spread.around(0.9, outcomes)
	// A daily cap leaves hours in which nothing can finish, and smoothing would put a time there.
	if !slices.ContainsFunc(outcomes, func(out outcome) bool { return out.capDelay > 0 }) {
		f.Spread.smooth()
	}
	f.Likely, f.Worst = f.Spread.Quantile(0.5), f.Spread.Quantile(0.9)
	if late.capDelay > 0 && f.Worst >= never {
		f.Refusal = CappedForAYear
	}
	items := float64(work.Items)
	f.Runs, f.WorstRuns = items+math.Round(typical.failures), items+late.failures
	if retried(work) && work.Args.SuccessRate == nil && f.RateKnown && items > 0 {
		f.Rate = items / (items + failures/float64(len(outcomes)))
	}
	f.costliestRisk(typical, late)
}

// around averages the tenth of the outcomes that lies around a quantile.
func (s Spread) around(share float64, outcomes []outcome) (mean outcome) {
	from, to := s.Quantile(share-0.05), s.Quantile(share+0.05)
	var band []outcome
	for _, out := range outcomes {
		if from <= out.finish && out.finish <= to {
			band = append(band, out)
		}
	}
	n := float64(len(band))
	for _, out := range band {
		mean.finish, mean.failures = mean.finish+out.finish/n, mean.failures+out.failures/n
		mean.failureDelay, mean.queueDelay = mean.failureDelay+out.failureDelay/n, mean.queueDelay+out.queueDelay/n
		mean.overdueDelay, mean.capDelay = mean.overdueDelay+out.overdueDelay/n, mean.capDelay+out.capDelay/n
	}
	return mean
}

// costliestRisk names what takes the most time in the futures around the worst case. Slow runs cost
// whatever the other causes leave unexplained between the likely finish and the worst.
func (f *Forecast) costliestRisk(typical, late outcome) {
	rest := func(o outcome) float64 { return o.finish - o.failureDelay - o.queueDelay - o.overdueDelay - o.capDelay }
	f.Risk, f.RiskCost = RiskSlowRuns, max(rest(late)-rest(typical), 0)
	if f.Wide {
		f.Risk = RiskFewRuns
	}
	for _, other := range []ranked[Risk]{
		{late.failureDelay, RiskFailures}, {late.queueDelay, RiskQueue}, {late.capDelay, RiskDailyCap}, {late.overdueDelay, RiskOverdue},
	} {
		// Failures that this lane has never shown are part of having too few runs, or of bad luck.
		if other.rank > f.RiskCost && (other.value != RiskFailures || f.Observed < 1) {
			f.Risk, f.RiskCost = other.value, other.rank
		}
	}
}

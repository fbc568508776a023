package trend

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// All chosen.
const (
	// leastPoints is the smallest change of the success rate that is worth saying.
	leastPoints = 0.03
	// An item is blamed only for leastFailures more or fewer than it would have had.
	leastFailures = 2
)

type outcomes struct{ runs, successes int }

func (o outcomes) rate() float64 { return float64(o.successes) / float64(max(o.runs, 1)) }

func (o outcomes) with(success bool) outcomes {
	o.runs++
	if success {
		o.successes++
	}
	return o
}

func (o outcomes) minus(part outcomes) outcomes {
	return outcomes{o.runs - part.runs, o.successes - part.successes}
}

// logLikelihood is that of the outcomes at their own rate.
func (o outcomes) logLikelihood() (sum float64) {
	for _, count := range []int{o.successes, o.runs - o.successes} {
		if count > 0 {
			sum += float64(float64(count) * portable.Log(float64(count)/float64(o.runs)))
		}
	}
	return sum
}

// gScore is the G-test of two success rates, as a normal score.
func gScore(before, after outcomes) float64 {
	both := outcomes{before.runs + after.runs, before.successes + after.successes}
	return math.Sqrt(2 * max(before.logLikelihood()+after.logLikelihood()-both.logLikelihood(), 0))
}

func outcomesOf(days []day) (all outcomes) {
	for _, day := range days {
		for _, run := range day.runs {
			all = all.with(run.Success)
		}
	}
	return all
}

// judgeReliability wants two tests to agree. That of the runs alone would be swayed by one bad day, and
// that of the days alone by one failure where failures are rare.
func judgeReliability(days []day) Finding {
	rates := make([]float64, len(days))
	upTo := make([]outcomes, len(days)+1)
	for i := range days {
		today := outcomesOf(days[i : i+1])
		rates[i] = today.rate()
		upTo[i+1] = outcomes{upTo[i].runs + today.runs, upTo[i].successes + today.successes}
	}
	return latestChange(days, func(from int) (*Change, int) {
		at, found := findRateStep(rates[from:], upTo[from:])
		if !found {
			return nil, 0
		}
		before, after := days[from:from+at], days[from+at:]
		change := &Change{From: before[0].date, Since: after[0].date, Before: outcomesOf(before).rate(), After: outcomesOf(after).rate()}
		change.Rose = change.After > change.Before
		change.Items = blameFailures(before, after)
		return change, from + at
	})
}

// findRateStep fits one clear step to the days' rates, by maximum likelihood. upTo has the running total
// before each day and after the last.
func findRateStep(rates []float64, upTo []outcomes) (at int, found bool) {
	sides := func(at int) (before, after outcomes) {
		return upTo[at].minus(upTo[0]), upTo[len(rates)].minus(upTo[at])
	}
	fit := func(at int) float64 { return gScore(sides(at)) }
	return bestSplit(len(rates), fit, func(at int) bool {
		before, after := sides(at)
		rise := after.rate() - before.rate()
		if math.Abs(rise) < leastPoints || fit(at) < clearScore {
			return false
		}
		byDay := welchScore(rates[:at], rates[at:], 0)
		return math.Abs(byDay) >= clearScore && byDay*rise > 0
	})
}

// blameFailures charges each item with its failures beyond those that its earlier rate would have given.
// A new item is held to the lane's earlier rate.
func blameFailures(before, after []day) []Item {
	laneBefore, laneAfter := outcomesOf(before), outcomesOf(after)
	earlier, later := outcomesByItem(before), outcomesByItem(after)
	if len(later) < 2 {
		return nil
	}
	var suspects []Item
	for name, is := range later {
		was := earlier[name]
		expected := was.rate()
		if was.runs == 0 {
			expected = laneBefore.rate()
		}
		cost := float64(is.runs) * (expected - is.rate())
		if name == "" || math.Abs(cost) < leastFailures {
			continue
		}
		suspects = append(suspects, Item{
			Name: name, Before: was.rate(), After: is.rate(), Cost: cost, ByMix: was.runs == 0,
			ShareBefore: float64(was.runs) / float64(laneBefore.runs), ShareAfter: float64(is.runs) / float64(laneAfter.runs),
		})
	}
	return costliest(suspects, float64(laneAfter.runs)*(laneBefore.rate()-laneAfter.rate()))
}

func outcomesByItem(days []day) map[string]outcomes {
	items := map[string]outcomes{}
	for _, day := range days {
		for _, run := range day.runs {
			items[run.Item] = items[run.Item].with(run.Success)
		}
	}
	return items
}

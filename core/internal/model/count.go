package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// Mark says how many of a run's items were done after some seconds of work.
type Mark struct {
	Worked float64 `json:"worked"`
	Done   int     `json:"done"`
}

// Count is a run's way through many like items. The first mark is where counting began, and each later
// one has more work and more done.
type Count struct {
	Marks []Mark
	Total int
}

// Outlook is the time left by a count alone: a log-logistic distribution.
type Outlook struct {
	Median, Scale float64
	// Overdue is the time from now after which it is news that the count has not moved.
	Overdue float64
}

// All chosen, and checked on invented runs (docs/live-step.md).
const (
	// Until the marks show otherwise, an item's variance is priorVariance times its mean squared. That
	// counts as priorIntervals of the intervals between marks.
	priorVariance, priorIntervals = 0.5, 1.0
	// paceDrift is how far the log of the pace may yet move, however steady it has been.
	paceDrift = 0.03
	// A change of pace is as likely as not at this scaled deviance. The end of a set-up needs less, as it
	// is common and has only one place to be.
	setUpDeviance, changeDeviance = 7.0, 16.0
	// A new pace is trusted in full once it has held for this share of the time so far, or of all the items.
	// Before that it may be a burst, as when parallel workers end their first items together.
	settledShare = 0.3
)

// Speaks reports whether the count shows a pace. One item does not, as the first is often a token one.
func (c Count) Speaks() bool {
	return len(c.Marks) > 1 && c.Marks[len(c.Marks)-1].Done-c.Marks[0].Done > 1
}

// Outlook divides as a person would, but by the pace since the set-up or since a clear change.
func (c Count) Outlook(worked float64) Outlook {
	last := c.Marks[len(c.Marks)-1]
	whole := stretch(c.Marks)
	recent, trust := c.sinceChange()
	blend := func(before, after float64) float64 { return before + float64(trust*(after-before)) }
	pace := portable.Exp(blend(portable.Log(whole.pace()), portable.Log(recent.pace())))
	seen := blend(whole.items(), recent.items())

	// Work goes on between two reports. Silence past the usual gap is a stall, which slows the pace.
	gap := max(pace, min(last.Worked-c.Marks[len(c.Marks)-2].Worked, float64(pace*stretch(c.Marks[len(c.Marks)-2:]).items())))
	silent := max(worked-last.Worked, 0)
	stalled := max(silent-gap, 0)
	open := max(float64(c.Total-last.Done), 0.5)
	left := float64((pace+stalled/seen)*open) - min(silent, gap)

	itemVariance := blend(whole.itemVariance(), recent.itemVariance())
	disagreement := portable.Log(recent.pace() / whole.pace())
	doubt := float64(trust * (1 - trust) * disagreement * disagreement)
	variance := float64(itemVariance*(1/seen+1/open)) + doubt + paceDrift*paceDrift
	return Outlook{
		Median:  max(left, stalled, pace/10),
		Scale:   math.Sqrt(3*variance) / math.Pi,
		Overdue: max(gap+gap-silent, silent/2),
	}
}

// sinceChange finds the likeliest change point by a likelihood ratio test on gamma-distributed items. It
// gives the marks from there on, and how far to trust their pace over the whole run's, from 0 to 1.
func (c Count) sinceChange() (recent stretch, trust float64) {
	const fewestItems, leastShareOfDone = 3, 0.15
	whole := stretch(c.Marks)
	recent = whole
	strongest := math.Inf(-1)
	for at := 1; at < len(whole)-1; at++ {
		before, after := whole[:at+1], whole[at:]
		needed := setUpDeviance
		if at > 1 {
			needed = changeDeviance
		}
		if after.items() < fewestItems || at > 1 && after.items() < leastShareOfDone*whole.items() {
			break
		}
		gain := before.logGain(whole.pace()) + after.logGain(whole.pace())
		variance := shrunkVariance(before.pearson()+after.pearson(), len(whole)-3)
		if logOdds := gain/variance - needed/2; logOdds > strongest {
			strongest = logOdds
			recent = after
		}
	}
	if len(recent) == len(whole) {
		return whole, 0
	}
	held := max(recent.seconds()/whole.seconds(), recent.items()/float64(c.Total-whole[0].Done))
	settled := min(held/settledShare, 1)
	return recent, settled * settled / (1 + portable.Exp(-min(strongest, 40)))
}

// stretch is two or more marks in a row.
type stretch []Mark

func (s stretch) items() float64   { return float64(s[len(s)-1].Done - s[0].Done) }
func (s stretch) seconds() float64 { return s[len(s)-1].Worked - s[0].Worked }
func (s stretch) pace() float64    { return s.seconds() / s.items() }

// logGain is the stretch's part of the log likelihood ratio of own paces to a common one.
func (s stretch) logGain(common float64) float64 {
	return float64(s.items() * portable.Log(common/s.pace()))
}

// pearson is Pearson's statistic of the intervals about the stretch's pace.
func (s stretch) pearson() (sum float64) {
	for i := range len(s) - 1 {
		interval := s[i : i+2]
		off := interval.pace()/s.pace() - 1
		sum += float64(interval.items() * off * off)
	}
	return sum
}

// itemVariance is that of one item's length, over its mean squared.
func (s stretch) itemVariance() float64 { return shrunkVariance(s.pearson(), len(s)-2) }

func shrunkVariance(pearson float64, degreesOfFreedom int) float64 {
	return (pearson + priorVariance*priorIntervals) / (float64(degreesOfFreedom) + priorIntervals)
}

// Below is the chance that less than some time is left.
func (o Outlook) Below(left float64) float64 {
	odds := portable.Log(max(left, 1e-3)/o.Median) / o.Scale
	return 1 / (1 + portable.Exp(-min(max(odds, -40), 40)))
}

// Density is that of the log of the time left.
func (o Outlook) Density(left float64) float64 {
	below := o.Below(left)
	return below * (1 - below) / o.Scale
}

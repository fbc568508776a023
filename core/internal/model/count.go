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

// All chosen, and checked on invented runs (docs/accuracy.md#live-countdowns).
const (
	// Until the marks show otherwise, an item's variance is priorVariance times its mean squared. That
	// counts as priorIntervals of the intervals between marks.
	priorVariance, priorIntervals = 0.5, 1.0
	// speedDrift is how far the log of the speed may yet move, however steady it has been.
	speedDrift = 0.03
	// A change of speed is as likely as not at this scaled deviance. The end of a set-up needs less, as it
	// is common and can only be at the first mark.
	setUpDeviance, changeDeviance = 7.0, 16.0
	// A new speed is trusted in full once it has held for this share of the time so far, or of all the items.
	// Before that it may be a burst, as when parallel workers end their first items together.
	settledShare = 0.3
)

// HasRate reports whether the count shows how fast items get done. One item does not, as the first is often a token one.
func (c Count) HasRate() bool {
	return len(c.Marks) > 1 && c.Marks[len(c.Marks)-1].Done-c.Marks[0].Done > 1
}

// Outlook multiplies the items left by the mean time of an item, as a person would. It takes that mean from
// after the set-up or after a clear change of speed, as far as the change can be trusted.
func (c Count) Outlook(worked float64) Outlook {
	whole := stretch(c.Marks)
	recent, trust := c.sinceChange()
	blend := func(before, after float64) float64 { return before + float64(trust*(after-before)) }
	perItem := portable.Exp(blend(portable.Log(whole.secondsPerItem()), portable.Log(recent.secondsPerItem())))
	itemsSeen := blend(whole.items(), recent.items())

	// Work goes on between two reports. Silence past the usual gap is a stall, which lengthens every item.
	last := c.Marks[len(c.Marks)-1]
	lastInterval := whole[len(whole)-2:]
	expectedInterval := float64(perItem * lastInterval.items())
	usualGap := max(perItem, min(lastInterval.seconds(), expectedInterval))
	silent := max(worked-last.Worked, 0)
	stalled := max(silent-usualGap, 0)
	itemsLeft := max(float64(c.Total-last.Done), 0.5)
	left := float64((perItem+stalled/itemsSeen)*itemsLeft) - min(silent, usualGap)

	// The variance of the log of the time left has three parts: sampling, whether the change is real, and drift.
	itemVariance := blend(whole.itemVariance(), recent.itemVariance())
	sampling := float64(itemVariance * (1/itemsSeen + 1/itemsLeft))
	change := portable.Log(recent.secondsPerItem() / whole.secondsPerItem())
	ofChange := float64(trust * (1 - trust) * change * change)
	variance := sampling + ofChange + speedDrift*speedDrift
	return Outlook{
		Median:  max(left, stalled, perItem/10),
		Scale:   math.Sqrt(3*variance) / math.Pi,
		Overdue: max(usualGap+usualGap-silent, silent/2),
	}
}

// sinceChange finds the likeliest change point by a likelihood ratio test on gamma-distributed items. It
// gives the marks from there on, and how far to trust their speed over the whole run's, from 0 to 1.
func (c Count) sinceChange() (recent stretch, trust float64) {
	// What must follow a change for it to count. Chosen.
	const fewestItems, leastShareOfDone = 3, 0.15
	whole := stretch(c.Marks)
	recent = whole
	strongest := math.Inf(-1)
	for at := 1; at < len(whole)-1; at++ {
		before := whole[:at+1]
		after := whole[at:]
		needed := setUpDeviance
		if at > 1 {
			needed = changeDeviance
		}
		tooLate := at > 1 && after.items() < leastShareOfDone*whole.items()
		if after.items() < fewestItems || tooLate {
			break
		}
		gain := before.logGain(whole.secondsPerItem()) + after.logGain(whole.secondsPerItem())
		variance := shrunkVariance(before.pearson()+after.pearson(), len(whole)-3)
		logOdds := gain/variance - float64(needed/2)
		if logOdds > strongest {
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

func (s stretch) items() float64          { return float64(s[len(s)-1].Done - s[0].Done) }
func (s stretch) seconds() float64        { return s[len(s)-1].Worked - s[0].Worked }
func (s stretch) secondsPerItem() float64 { return s.seconds() / s.items() }

// logGain is the stretch's part of the log likelihood ratio of own speeds to a common one.
func (s stretch) logGain(common float64) float64 {
	return float64(s.items() * portable.Log(common/s.secondsPerItem()))
}

// pearson is Pearson's statistic of the intervals about the stretch's speed.
func (s stretch) pearson() (sum float64) {
	for i := range len(s) - 1 {
		interval := s[i : i+2]
		off := interval.secondsPerItem()/s.secondsPerItem() - 1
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
	logOdds := portable.Log(max(left, 1e-3)/o.Median) / o.Scale
	logOdds = min(max(logOdds, -40), 40)
	return 1 / (1 + portable.Exp(-logOdds))
}

// Density is that of the log of the time left.
func (o Outlook) Density(left float64) float64 {
	below := o.Below(left)
	return below * (1 - below) / o.Scale
}

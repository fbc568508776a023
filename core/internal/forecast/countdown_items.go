package forecast

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/model"
)

// unlikeDensity is the prior density, on log time, of a run that is unlike the lane's others: about one in
// three, spread over a range of 30 to 1. It lets a count overrule history. Chosen.
const unlikeDensity = 0.15

// countDownItems gives the posterior of the time left: the count's outlook is the likelihood, and the prior
// is a mixture of history's sorted finishes, of which there may be none, and a flat part.
func countDownItems(outlook model.Outlook, finishes []float64) Countdown {
	cumulative := make([]float64, len(finishes)+1)
	for i, finish := range finishes {
		cumulative[i+1] = cumulative[i] + outlook.Density(finish)/float64(len(finishes))
	}
	total := cumulative[len(finishes)] + unlikeDensity
	quantile := func(share float64) float64 {
		// Bisection on log time.
		low := outlook.Median / 1000
		high := float64(outlook.Median * 1000)
		for range 24 {
			middle := math.Sqrt(low * high)
			at, _ := slices.BinarySearch(finishes, middle)
			if cumulative[at]+float64(unlikeDensity*outlook.Below(middle)) < share*total {
				low = middle
			} else {
				high = middle
			}
		}
		return low
	}
	left := model.Left{Likely: quantile(0.5), High: quantile(0.8)}
	return Countdown{
		Left:      left,
		Stale:     outlook.Overdue,
		MayRunOut: left.Likely < outlook.Overdue && quantile(0.95)-left.Likely < almostDone,
	}
}

package precedent

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// IsPool reports whether the batches other than this one form a pool.
func IsPool(runs []hostabi.Run, batch string) bool {
	_, earlier := split(runs, batch)
	return len(earlier) > 0 && formPool(timelines(earlier))
}

// formPool reports whether the runs of these batches wait for a worker as a rule: at least half a wave
// follows the first, and two in three of those runs started soon after a worker was free. Soon is within
// half a run, and within half of the time that the worker took to come free.
func formPool(batches []*timeline) bool {
	widest := slices.MaxFunc(batches, func(a, b *timeline) int { return a.width - b.width })
	var firstWave, later, prompt int
	for _, t := range batches {
		firstWave += t.width
		later += len(t.spans) - t.width
		if t.narrowForLackOfJobs(widest) {
			continue
		}
		for i := t.width; i < len(t.spans); i++ {
			if t.idleBefore(i) <= min(t.meanLength, t.workerFree(i)-t.spans[0].start)/2 {
				prompt++
			}
		}
	}
	return 2*later >= firstWave && 3*prompt >= 2*later
}

// narrowForLackOfJobs reports whether a short batch may be narrower than another only because it lacks
// an optional job. Its width then says nothing about workers.
func (t *timeline) narrowForLackOfJobs(wider *timeline) bool {
	const short = 16 // chosen
	return t.width < wider.width && len(t.spans) < len(wider.spans) && len(t.spans)-t.width < short
}

package formula

import "math"

const (
	// mostResets is how many times the work may wait for the daily cap.
	mostResets = 366
	// wholeRunSlack keeps a quotient such as 2.9999999999 from counting as two runs and a fraction.
	wholeRunSlack = 1e-9
)

// finish is when runs of one length end. It reports false when they need more than mostResets resets.
func (q Question) finish(runs, length float64) (end float64, fits bool) {
	opens := 0.0
	allowed := q.Cap.Left
	for range mostResets + 1 {
		started := min(runs, allowed)
		end = opens + float64(waves(started, q.Lanes)*length)
		runs -= started
		if runs <= 0 {
			return end, true
		}
		opens = max(end, q.Cap.NextReset(opens))
		allowed = q.Cap.Each
	}
	return 0, false
}

// waves is how many run lengths some runs take. A fraction of a run adds time only when the whole
// runs leave it no free lane.
func waves(runs float64, lanes int) float64 {
	whole := math.Floor(runs + wholeRunSlack)
	count := math.Ceil(whole / float64(lanes))
	if fraction := runs - whole; fraction > wholeRunSlack && math.Mod(whole, float64(lanes)) == 0 {
		count += fraction
	}
	return count
}

// lessCredit takes off the time that running runs have already had, but never ends before they can.
// A run that has lasted the whole length is credited with overdueCredit.
func (q Question) lessCredit(end, length, overdueCredit float64) float64 {
	var total, soonest float64
	for _, credit := range q.Running {
		if credit >= length {
			credit = overdueCredit
		}
		total += credit
		soonest = max(soonest, length-credit)
	}
	return max(end-total/float64(q.Lanes), soonest)
}

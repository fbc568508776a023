package usage

import (
	"slices"

	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Question is some work on an agent lane, with what its limits are learned from.
type Question struct {
	Now      hostabi.Instant
	Readings []hostabi.UsageReading
	// Runs are those of every agent lane, oldest first.
	Runs []hostabi.Run
	Lane string
	// Tags are those of an item of the work. A model among them says which agent will do it.
	Tags hostabi.Tags
	// Length is the seconds that one run takes, or zero to go by the lane.
	Length float64
	// Running counts the runs in progress.
	Running int
}

// recentRuns is how many of a lane's runs give its mean length. Chosen: 20 and 200 did as well.
const recentRuns = 50

// leastUse stands for a use that is not known, which is enough for a full window to hold the work.
const leastUse = 1e-9

// Limits gives the windows that can stop the work, with what one of its runs uses.
func Limits(q Question) (limits []request.UsageLimit) {
	readings := known(q.Readings, q.Now)
	agent, found := agentOf(q.family(), readings)
	if !found {
		return nil
	}
	account := accountOf(agent, readings, q.Now)
	runs := account.runsBeside(q.Runs)
	length := q.runLength(account)
	for _, w := range account.windows {
		if !w.paidPast(runs) {
			limits = append(limits, q.limit(w, runs, length))
		}
	}
	return limits
}

func (q Question) limit(w window, runs []hostabi.Run, length float64) request.UsageLimit {
	latest := w.latest()
	// An agent does start a run that needs more than a whole window.
	perRun := min(max(w.percentPerSecond(runs)*length, leastUse), full)
	limit := request.UsageLimit{
		UsedPercent:   latest.UsedPercent,
		ResetsAt:      latest.ResetsAt,
		WindowMinutes: latest.WindowMinutes,
		PercentPerRun: &perRun,
	}
	if latest.ResetsAt <= q.Now {
		// The next period begins with its first use.
		limit.UsedPercent = 0
		limit.ResetsAt = q.Now + hostabi.Instant(latest.WindowMinutes*minute)
	}
	// Run lengths have a long tail, so one in progress has about as much to come as a new one.
	limit.UsedPercent += float64(float64(q.Running) * perRun)
	return limit
}

// family is that of the work's model, or else of the model that the lane ran last.
func (q Question) family() string {
	if given := familyOf(q.Tags); given != "" {
		return given
	}
	for _, run := range slices.Backward(q.Runs) {
		if run.Lane == q.Lane && familyOf(run.Tags) != "" {
			return familyOf(run.Tags)
		}
	}
	return ""
}

// runLength lets a new lane borrow from the agent's others of its kind.
func (q Question) runLength(a account) float64 {
	if q.Length > 0 {
		return q.Length
	}
	own := meanLength(q.Runs, func(run hostabi.Run) bool { return run.Lane == q.Lane && a.made(run) })
	if own > 0 {
		return own
	}
	return meanLength(q.Runs, func(run hostabi.Run) bool {
		return lanename.IsTurns(run.Lane) == lanename.IsTurns(q.Lane) && a.made(run)
	})
}

func meanLength(runs []hostabi.Run, wanted func(hostabi.Run) bool) float64 {
	var seconds float64
	count := 0
	for i := len(runs) - 1; i >= 0 && count < recentRuns; i-- {
		if wanted(runs[i]) {
			seconds += runs[i].DurationSeconds
			count++
		}
	}
	return seconds / float64(max(count, 1))
}

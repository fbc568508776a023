package driver

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// hermesReadEvery keeps a display that redraws several times a second off Hermes's databases.
const hermesReadEvery = 3 * time.Second

// hermesWork holds the countdowns of Hermes's running tasks and jobs. They live only in memory, and are
// never recorded: Hermes's files are their history.
type hermesWork struct {
	mutex      sync.Mutex
	readAt     time.Time
	countdowns []hermesCountdown
}

type hermesCountdown struct {
	startedAt hostabi.Instant
	state     *core.LiveState
}

func (d *Driver) hermesCountdowns() []hermesCountdown {
	work := &d.hermesWork
	work.mutex.Lock()
	defer work.mutex.Unlock()
	if d.NoHermes != nil || time.Since(work.readAt) < hermesReadEvery {
		return work.countdowns
	}
	boards, jobs, locked := d.Hermes.Running()
	// Rows must not blink out because Hermes was writing.
	if !locked || len(work.countdowns) == 0 {
		now := d.Now()
		work.countdowns = countDown(core.HermesRuns(boards, jobs, now), work.countdowns, now)
	}
	work.readAt = time.Now()
	return work.countdowns
}

// countDown takes each run through the tracker, from where it was at the last read.
func countDown(running []core.HermesRun, before []hermesCountdown, now time.Time) (after []hermesCountdown) {
	earlier := map[string]hermesCountdown{}
	for _, countdown := range before {
		earlier[countdown.state.SessionID] = countdown
	}
	for _, run := range running[:min(len(running), MaxSessions)] {
		id := strings.Replace(run.Name, " ", ":", 1)
		if run.Board != "" {
			id += "@" + run.Board
		}
		last := earlier[id]
		// An event with no tool is a bare sign of life.
		event := core.LiveEvent{Type: "tool", SessionID: id}
		if last.state == nil || last.startedAt != run.StartedAt {
			last.state = nil
			started := cmp.Or(run.StartedAt, hostabi.InstantOf(now)).Time()
			event = core.LiveEvent{
				Type: "start", SessionID: id, At: float64(started.UnixMilli()), Label: run.Label, Lane: run.Lane, AtOnce: true,
			}
		}
		request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{State: last.state, Event: &event}}
		request.World = &core.World{Now: new(hostabi.InstantOf(now)), Runs: run.Past}
		if reply, err := core.LiveStep(nil, request); err == nil && len(reply.Views) > 0 {
			after = append(after, hermesCountdown{run.StartedAt, reply.State})
		}
	}
	return after
}

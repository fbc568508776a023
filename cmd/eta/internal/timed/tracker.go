package timed

import (
	"cmp"
	"sync"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	// A tick brings in a revision or the model's answer. A sign of life is a write, and so rarer.
	tickEvery, signOfLifeEvery = time.Second, time.Minute
	runStoreWait               = time.Second
)

// runTracker talks to eta's files in the background, where they cannot hold the command up.
type runTracker struct {
	start core.LiveEvent
	jobs  chan func(*native.Host)

	mutex  sync.Mutex
	latest core.RunEstimateView
	fault  error
}

func trackRun(c Command, start core.LiveEvent) *runTracker {
	start.At = float64(time.Now().UnixMilli())
	t := &runTracker{start: start, jobs: make(chan func(*native.Host), 256), latest: core.RunEstimateView{StartedAt: start.At, Label: start.Label}}
	t.send(start, 0)
	go t.work(c)
	return t
}

func (t *runTracker) work(c Command) {
	host, err := c.Open(runStoreWait)
	t.keep(nil, err)
	for heardAt := time.Now().Round(0); ; { // by the wall clock, which counts the time a laptop sleeps
		select {
		case job := <-t.jobs:
			job(host)
		case <-time.After(tickEvery):
			event := core.LiveEvent{Type: "tick"}
			if time.Since(heardAt) >= signOfLifeEvery {
				event.Type, heardAt = "tool", time.Now().Round(0)
			}
			_ = t.step(host, event) // a missed tick loses nothing
		}
	}
}

// send dates an event by the command's own clock, so that eta's work is no part of the run.
func (t *runTracker) send(event core.LiveEvent, sinceStart time.Duration) {
	event.At = t.start.At + sinceStart.Seconds()*1000
	t.jobs <- func(host *native.Host) { t.keep(nil, t.step(host, event)) }
}

// settle waits for the events sent so far, and reports whether they were done in time.
func (t *runTracker) settle(limit time.Duration) bool {
	done := make(chan struct{})
	t.jobs <- func(*native.Host) { close(done) }
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

func (t *runTracker) step(host *native.Host, event core.LiveEvent) error {
	if host == nil {
		return nil
	}
	event.SessionID = t.start.SessionID
	reply, err := host.Live(event)
	t.keep(reply.Views, nil)
	return err
}

func (t *runTracker) keep(views []core.RunEstimateView, fault error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.fault = cmp.Or(t.fault, fault); len(views) > 0 {
		t.latest = views[0]
	}
}

func (t *runTracker) view() core.RunEstimateView {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.latest
}

func (t *runTracker) firstFault() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.fault
}

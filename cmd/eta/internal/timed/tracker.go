package timed

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	// A tick brings in a revision or the model's answer. A sign of life is a write, and so rarer.
	tickEvery, signOfLifeEvery = time.Second, time.Minute
	// The exit waits for the settings and then for the record. The second limit is long because no lock
	// can use it up: only a disk that hangs, or hundreds of commands that end together.
	settingsWait, recordWait = 2 * time.Second, time.Minute
)

var errBusy = errors.New("eta's files are busy")

// runTracker talks to eta's files in the background, where they cannot hold the command up.
type runTracker struct {
	command   Command
	createdAt time.Time
	jobs      chan func()

	// configured is closed once the settings have been read, or have failed.
	configured chan struct{}
	// These are set before opened is closed. host stays nil if that failed.
	opened chan struct{}
	host   *native.Host
	start  core.LiveEvent

	// Only jobs use these.
	release    func()
	forecastAt time.Time

	mutex sync.Mutex
	known knowledge
}

// knowledge is what the tracker has learned so far.
type knowledge struct {
	view    core.RunEstimateView
	guessMs float64
	odds    odds
	// fault is the first one.
	fault error
}

func trackRun(c Command) *runTracker {
	t := &runTracker{command: c, createdAt: time.Now(), jobs: make(chan func(), 256), release: func() {}}
	t.configured = make(chan struct{})
	t.opened = make(chan struct{})
	t.known.view.StartedAt = t.sinceStart(0)
	t.guard(func() { t.known.view.Label = c.label() })
	t.queue(t.begin)
	go t.work()
	return t
}

func (t *runTracker) work() {
	t.guard(t.open)
	for heardAt := time.Now().Round(0); ; { // by the wall clock, which counts the time a laptop sleeps
		select {
		case job := <-t.jobs:
			t.guard(job)
		case <-time.After(tickEvery):
			event := core.LiveEvent{Type: "tick"}
			if time.Since(heardAt) >= signOfLifeEvery {
				event.Type, heardAt = "tool", time.Now().Round(0)
			}
			t.guard(func() {
				_ = t.step(event) // a missed tick loses nothing
				t.renewOdds()
			})
		}
	}
}

func (t *runTracker) open() {
	defer close(t.opened)
	// Naming the run may read the store, and nothing can be recorded until it has.
	var hurried *native.Host
	t.guard(func() { hurried = t.openHost(briefWait) })
	close(t.configured)
	if hurried == nil {
		return
	}
	t.start = t.command.startEvent(hurried, t.latest().view.Label)
	t.start.At = t.sinceStart(0)
	t.host = t.openHost(0)
}

func (t *runTracker) openHost(storeWait time.Duration) *native.Host {
	host, err := t.command.Open(storeWait)
	t.fail(err)
	return host
}

func (t *runTracker) begin() {
	if t.host == nil {
		return
	}
	// Without a hold, the run of an eta that is killed stays listed until it expires.
	if release, err := t.host.HoldSession(t.start.SessionID); err == nil {
		t.release = release
	}
	t.fail(t.step(t.start))
	t.renewOdds()
}

// guard turns a panic into a fault, because no bug of eta's may cost the user the command.
func (t *runTracker) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			t.fail(fmt.Errorf("a bug in eta: %v", cause))
		}
	}()
	work()
}

// queue never blocks. The queue fills only behind a job that hangs, and then nothing more would be done.
func (t *runTracker) queue(job func()) {
	select {
	case t.jobs <- job:
	default:
	}
}

func (t *runTracker) sinceStart(elapsed time.Duration) float64 {
	return float64(t.createdAt.UnixMilli()) + elapsed.Seconds()*1000
}

// send dates an event by the command's own clock, so that eta's work is no part of the run.
func (t *runTracker) send(event core.LiveEvent, elapsed time.Duration) {
	event.At = t.sinceStart(elapsed)
	t.queue(func() { t.fail(t.step(event)) })
}

// finish records the run itself, so that this waits for no session's lock and for none of the tracker's jobs.
func (t *runTracker) finish(end ending) {
	recorded := make(chan struct{})
	go func() {
		defer close(recorded)
		<-t.opened
		t.guard(func() { t.record(end) })
	}()
	if !await(t.configured, settingsWait) || !await(recorded, recordWait) {
		t.fail(errBusy)
		return
	}
	// The session goes when this process does, so these need not be done.
	t.send(core.LiveEvent{Type: "finish", Outcome: "stopped"}, end.took)
	t.queue(func() { t.release() })
	await(t.settled(), briefWait)
}

func (t *runTracker) record(end ending) {
	if sample := end.sample(t.start, t.latest().guessMs); sample != nil && t.host != nil {
		t.fail(t.host.SpoolRun(*sample))
	}
}

// await counts its limit in short sleeps, not by the clock. On an overloaded machine the sleeps run long,
// which gives the awaited work more time too.
func await(done <-chan struct{}, limit time.Duration) bool {
	const nap = 50 * time.Millisecond
	for range limit / nap {
		select {
		case <-done:
			return true
		case <-time.After(nap):
		}
	}
	return false
}

// settled is closed once the jobs queued so far are done.
func (t *runTracker) settled() <-chan struct{} {
	done := make(chan struct{})
	t.queue(func() { close(done) })
	return done
}

// settleBriefly reports whether the jobs queued so far were done in a moment.
func (t *runTracker) settleBriefly() bool {
	select {
	case <-t.settled():
		return true
	case <-time.After(briefWait):
		return false
	}
}

func (t *runTracker) step(event core.LiveEvent) error {
	if t.host == nil {
		return nil
	}
	event.SessionID = t.start.SessionID
	reply, err := t.host.Live(event)
	if len(reply.Views) > 0 {
		t.learn(func(known *knowledge) {
			known.view = reply.Views[0]
			known.guessMs = reply.State.Runs[0].Tracking.GuessMs
		})
	}
	return err
}

func (t *runTracker) fail(fault error) {
	t.learn(func(known *knowledge) { known.fault = cmp.Or(known.fault, fault) })
}

func (t *runTracker) learn(change func(*knowledge)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(&t.known)
}

func (t *runTracker) latest() knowledge {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.known
}

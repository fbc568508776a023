// Package scriptrun addresses the live runs that a script starts with `eta live`, by the ids that it holds.
package scriptrun

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// ID is a session's ID for its own run, and "session/run" for a subagent.
type ID string

// New gives the ID of a new session's own run.
func New() ID { return ID(randomName()) }

// NewChild gives the ID of a new run in the same session.
func (id ID) NewChild() ID { return id.inSession(randomName()) }

func randomName() string { return strings.ToLower(rand.Text()[:10]) }

func (id ID) inSession(run string) ID {
	if run == id.Session() {
		return ID(run)
	}
	return ID(id.Session() + "/" + run)
}

// Session gives the session's ID.
func (id ID) Session() string {
	session, _, _ := strings.Cut(strings.TrimSpace(string(id)), "/")
	return session
}

// Run gives the run's ID within its session.
func (id ID) Run() string {
	session, run, _ := strings.Cut(strings.TrimSpace(string(id)), "/")
	return cmp.Or(run, session)
}

// Event gives an event of some type that is addressed to the run.
func (id ID) Event(kind string) core.LiveEvent {
	return core.LiveEvent{Type: kind, SessionID: id.Session(), RunID: id.Run()}
}

// Send applies one of the run's events, and fails unless the run is going after it.
func (id ID) Send(host *native.Host, event core.LiveEvent) (core.LiveStepReply, error) {
	unknown := fmt.Errorf("no run with the id %.80q is going, so nothing was recorded; "+
		"use the id that `eta live start` printed, until its run finishes or has been silent for 6 hours", id)
	if id.Session() == "" {
		return core.LiveStepReply{}, unknown
	}
	reply, err := host.Live(event)
	if err != nil {
		return reply, err
	}
	if !slices.ContainsFunc(reply.Views, func(view core.RunEstimateView) bool { return view.RunID == id.Run() }) {
		return reply, unknown
	}
	return reply, nil
}

// Ping sends a sign of life, and fails unless the run is going.
func (id ID) Ping(host *native.Host) error {
	_, err := id.Send(host, id.Event("tool")) // an event with no tool says nothing else
	return err
}

// PingBeforeFinish is [ID.Ping] without paying the model for a question about a run that is about to end.
func (id ID) PingBeforeFinish(options native.Options) error {
	handOn := options.Ask
	options.Ask = func(ask core.ModelAsk) {
		if ask.RunID != id.Run() {
			handOn(ask)
		}
	}
	host, err := native.Open(options)
	if err != nil {
		return err
	}
	return id.Ping(host)
}

// Waiter is a run that waits, and so pauses itself and the runs above it.
type Waiter struct {
	ID ID
	// For names its waits. A wait with no name has "".
	For []string
}

// PausedBy lists the runs whose open waits pause this one.
func (id ID) PausedBy(state *core.LiveState) []Waiter {
	open := map[string][]string{}
	for _, run := range state.Runs {
		for _, wait := range run.Tracking.Waits {
			if run.RunID == id.Run() && wait.To == 0 {
				open[wait.RunID] = append(open[wait.RunID], wait.WaitID)
			}
		}
	}
	var waiters []Waiter
	for _, run := range slices.Sorted(maps.Keys(open)) {
		waiters = append(waiters, Waiter{ID: id.inSession(run), For: open[run]})
	}
	return waiters
}

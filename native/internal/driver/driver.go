// Package driver runs the core's live tracker on this computer. It loads a session, steps it through
// events, carries out the effects and saves it; and it lists what is running.
package driver

import (
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/sessions"
	"github.com/eta/eta/native/internal/setup"
)

// Driver is safe for concurrent use, also by several processes.
type Driver struct {
	*setup.Setup
	// Ask and CatchUp may be nil. They have the meanings of native.Options.
	Ask     func(core.ModelAsk)
	CatchUp func(core.LiveState) []core.LiveEvent

	hermesWork hermesWork
}

// Update is a change to a session that depends on how the session stands. Its fields are those of native.LiveUpdate.
type Update struct {
	SessionID string
	Events    func(core.LiveState) []core.LiveEvent
	Process   int
}

func (u Update) eventsFor(session sessions.Session) []core.LiveEvent {
	if session.State == nil {
		return u.Events(core.LiveState{})
	}
	return u.Events(*session.State)
}

func (d *Driver) sessionFolder() sessions.Folder { return sessions.In(d.Folder) }

// Apply takes one event. When only the recording of a run fails, the session is still saved, and the reply comes with the error.
func (d *Driver) Apply(event core.LiveEvent) (core.LiveStepReply, error) {
	if d.NoFolder != nil {
		return core.LiveStepReply{}, d.NoFolder
	}
	if event.Type == "start" {
		if err := d.makeRoom(sessions.KeyOf(event.SessionID)); err != nil {
			return core.LiveStepReply{}, err
		}
		if event.Batch != "" {
			d.keepDeclaredAlive(event)
		}
	}
	return d.stepAndAsk(event, d.Store.Wait)
}

// Update is [Driver.Apply] for several events, under one lock and with one save. With no events it takes
// no lock. An event that is refused does not stop the rest.
func (d *Driver) Update(update Update) error {
	if d.NoFolder != nil {
		return d.NoFolder
	}
	key := sessions.KeyOf(update.SessionID)
	session, _ := d.sessionFolder().Load(key) // it is loaded again under the lock, which reports a failure
	events := update.eventsFor(session)
	if len(events) == 0 {
		return nil
	}
	if slices.ContainsFunc(events, func(event core.LiveEvent) bool { return event.Type == "start" }) {
		if err := d.makeRoom(key); err != nil {
			return err
		}
	}
	reply, err := d.applyUpdate(update, d.Store.Wait)
	d.handOnAsks(reply)
	return err
}

func (d *Driver) stepAndAsk(event core.LiveEvent, wait time.Duration) (core.LiveStepReply, error) {
	reply, err := d.step(event, wait)
	d.handOnAsks(reply)
	return reply, err
}

func (d *Driver) step(event core.LiveEvent, wait time.Duration) (core.LiveStepReply, error) {
	only := func(core.LiveState) []core.LiveEvent { return []core.LiveEvent{event} }
	return d.applyUpdate(Update{SessionID: event.SessionID, Events: only}, wait)
}

// Hold ties a session to this process, until release is called or the process dies.
func (d *Driver) Hold(sessionID string) (release func(), err error) {
	if d.NoFolder != nil {
		return nil, d.NoFolder
	}
	return d.sessionFolder().Hold(sessions.KeyOf(sessionID))
}

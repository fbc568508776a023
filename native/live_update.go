package native

import (
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/sessions"
)

// LiveUpdate is a change to a session that depends on how the session stands.
type LiveUpdate struct {
	SessionID string
	// Events says what happened, given the state, which is empty for a new session. It may be called
	// twice, and must change nothing.
	Events func(core.LiveState) []core.LiveEvent
	// Process is the id of the process that does the work, if known. The session's runs are dropped once it is gone.
	Process int
}

// UpdateLive is [Host.Live] for several events, under one lock and with one save. With no events it takes
// no lock. An event that is refused does not stop the rest.
func (h *Host) UpdateLive(update LiveUpdate) error {
	if h.noFolder != nil {
		return h.noFolder
	}
	key := sessions.KeyOf(update.SessionID)
	session, _ := h.liveFolder().Load(key) // it is loaded again under the lock, which reports a failure
	events := update.eventsFor(session)
	if len(events) == 0 {
		return nil
	}
	if slices.ContainsFunc(events, func(event core.LiveEvent) bool { return event.Type == "start" }) {
		if err := h.makeRoom(key); err != nil {
			return err
		}
	}
	reply, err := h.applyUpdate(update, h.store.Wait)
	h.handOnAsks(reply)
	return err
}

func (u LiveUpdate) eventsFor(session sessions.Session) []core.LiveEvent {
	if session.State == nil {
		return u.Events(core.LiveState{})
	}
	return u.Events(*session.State)
}

package native

import (
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/sessions"
)

// HoldSession ties a session to this process. Call it before the session's first event, with an ID that is
// never used again. The session leaves every list as soon as release is called or the process dies.
func (h *Host) HoldSession(sessionID string) (release func(), err error) {
	if h.noFolder != nil {
		return nil, h.noFolder
	}
	return h.liveFolder().Hold(sessions.KeyOf(sessionID))
}

// SpoolRun is [Host.AppendRun] for a caller that must not wait for a busy store. Every read shows the
// run at once, and this write or the next moves it into the store's file (docs/install.md#pending-runs).
func (h *Host) SpoolRun(run hostabi.Run) error {
	run, err := core.StorableRun(run)
	if err != nil {
		return err
	}
	keep, err := h.prepareToStore()
	if err != nil {
		return err
	}
	return h.store.Deliver(run, keep, hostabi.InstantOf(h.now()))
}

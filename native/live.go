package native

import (
	"context"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/driver"
)

// Live applies an event to its session, which is kept in eta's folder (docs/install.md#live-state), records the runs
// that it finishes and hands on any questions for the model. When only the recording fails, the session
// is still saved, and the reply comes with the error.
func (h *Host) Live(event core.LiveEvent) (core.LiveStepReply, error) {
	return h.driver.Apply(event)
}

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
	return h.driver.Update(driver.Update(update))
}

// HoldSession ties a session to this process. Call it before the session's first event, with an ID that is
// never used again. The session leaves every list as soon as release is called or the process dies.
func (h *Host) HoldSession(sessionID string) (release func(), err error) {
	return h.driver.Hold(sessionID)
}

// SessionFilter selects sessions. The zero value selects all.
type SessionFilter struct {
	// SessionID selects that one session.
	SessionID string
	// ThisStore selects the sessions that were started with this Host's store.
	ThisStore bool
	// HermesWork adds the Hermes home's running kanban tasks and cron jobs, each as a session. With ThisStore
	// it does so only when the store is that home's, and with SessionID never.
	HermesWork bool
	// Batches gives each batch one row, in place of a row for each of its items. With SessionID it does nothing.
	Batches bool
}

// Sessions lists the sessions that have runs going, oldest first, after catching up and ticking
// those that are due. It writes nothing otherwise. A session that cannot be read is left out, and [Diagnose] names it.
func (h *Host) Sessions(filter SessionFilter) ([]core.SessionRow, error) {
	return h.driver.Sessions(driver.Filter(filter))
}

// Batches lists the batches in this Host's store that have a row now, for [core.EstimateLiveBatch].
func (h *Host) Batches() ([]core.LiveBatch, error) {
	return h.driver.Batches()
}

// ShowBatch gives a batch that this process forecasts for itself a row in [Host.Sessions], until
// [Host.HideBatch] or the end of the process. It writes only when the row has changed.
func (h *Host) ShowBatch(title string, answer core.Answer) error {
	return h.driver.ShowBatch(title, answer)
}

// HideBatch withdraws the row of [Host.ShowBatch].
func (h *Host) HideBatch() {
	h.driver.HideBatch()
}

// AskModel posts one question to the decision model and applies the reply to its run. A call that
// fails is a reply like any other, and no error. Nothing is sent once the model has been turned off.
func (h *Host) AskModel(ctx context.Context, ask core.ModelAsk) error {
	return h.driver.AskModel(ctx, ask)
}

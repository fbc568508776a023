package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/sessions"
)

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
	if h.noFolder != nil {
		return nil, h.noFolder
	}
	keys := []sessions.Key{sessions.KeyOf(filter.SessionID)}
	if filter.SessionID == "" {
		var err error
		if keys, err = h.liveFolder().Running(); err != nil {
			return nil, err
		}
	}
	model, _ := h.readModelSettings()
	rows := []core.SessionRow{}
	joinBatches, parts := filter.Batches && filter.SessionID == "", batchParts{}
	for _, key := range keys {
		session, _ := h.liveFolder().Load(key)
		if !session.Running() || filter.ThisStore && !machine.SameFile(session.Store, h.store.Path) {
			continue
		}
		session = h.catchUp(key, session)
		if joinBatches && h.gather(parts, session, model.on) {
			continue
		}
		if session.Running() {
			session = h.tickIfDue(session, model.on)
		}
		if session.Running() {
			rows = append(rows, core.SessionRow{SessionID: session.State.SessionID, RunEstimates: session.State.Views()})
		}
	}
	if joinBatches {
		rows = append(rows, h.batchRows(parts, filter.ThisStore)...)
	}
	if filter.HermesWork && filter.SessionID == "" && (!filter.ThisStore || h.storeHome.Path == h.hermes.Path) {
		rows = h.withHermesWork(rows)
	}
	slices.SortFunc(rows, func(a, b core.SessionRow) int {
		return cmp.Or(cmp.Compare(a.RunEstimates[0].StartedAt, b.RunEstimates[0].StartedAt), cmp.Compare(a.SessionID, b.SessionID))
	})
	return rows, nil
}

// catchUp gives the session as it was when that fails, since the next look tries again.
func (h *Host) catchUp(key sessions.Key, session sessions.Session) sessions.Session {
	atOtherTime := !h.options.Now.IsZero() && !session.StoppedClock
	if h.options.CatchUp == nil || atOtherTime || len(h.options.CatchUp(*session.State)) == 0 {
		return session
	}
	reply, _ := h.applyUpdate(LiveUpdate{SessionID: session.State.SessionID, Events: h.options.CatchUp}, h.tickWait())
	h.handOnAsks(reply)
	if updated, err := h.liveFolder().Load(key); err == nil {
		return updated
	}
	return session
}

// tickWait is short because whoever holds a session's lock is doing what has fallen due.
func (h *Host) tickWait() time.Duration { return min(h.store.Wait, 250*time.Millisecond) }

// tickIfDue gives the session as it was when the tick fails, since its countdowns still hold.
func (h *Host) tickIfDue(session sessions.Session, modelOn bool) sessions.Session {
	if session.NextTickAt > float64(h.now().UnixMilli()) && (modelOn || !session.ModelOn) && !session.Process.Gone() {
		return session
	}
	reply, err := h.stepAndAsk(core.LiveEvent{Type: "tick", SessionID: session.State.SessionID}, h.tickWait())
	if err == nil {
		session.State = reply.State
	}
	return session
}

// clearIfAbandoned reports whether a session no longer counts as running.
func (h *Host) clearIfAbandoned(key sessions.Key, modelOn bool) bool {
	session, err := h.liveFolder().Load(key)
	if err != nil || !session.Running() {
		return h.liveFolder().Tidy(key, h.tickWait())
	}
	return !h.tickIfDue(session, modelOn).Running()
}

// forgetTaskText takes task text off the disk at once, if the model is off.
func (h *Host) forgetTaskText() error {
	if model, _ := h.readModelSettings(); model.on {
		return nil
	}
	folder := h.liveFolder()
	folder.DropDrafts(0, h.store.Wait)
	keys, err := folder.Running()
	for _, key := range keys {
		// A step that read the old setting may still be under way, so every session is ticked under its lock.
		if session, _ := folder.Load(key); session.Running() {
			_, tickErr := h.step(core.LiveEvent{Type: "tick", SessionID: session.State.SessionID}, h.store.Wait)
			err = errors.Join(err, tickErr)
		} else {
			folder.Tidy(key, h.store.Wait)
		}
	}
	if err != nil {
		return fmt.Errorf("the model is off, but some task text may still be on disk: %w", err)
	}
	return nil
}

package driver

import (
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/livehost"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/sessions"
)

// Filter selects sessions. Its fields are those of native.SessionFilter.
type Filter struct {
	SessionID  string
	ThisStore  bool
	HermesWork bool
	Batches    bool
}

// Sessions lists the sessions that have runs going, oldest first, after catching up and ticking those that are due.
func (d *Driver) Sessions(filter Filter) ([]core.SessionRow, error) {
	if d.NoFolder != nil {
		return nil, d.NoFolder
	}
	keys, err := d.keysFor(filter.SessionID)
	if err != nil {
		return nil, err
	}
	modelOn := d.model().On
	joinBatches := filter.Batches && filter.SessionID == ""
	parts := batchParts{}
	rows := []core.SessionRow{}
	for _, key := range keys {
		session, _ := d.sessionFolder().Load(key) // doctor names a session that cannot be read
		if !session.Running() || filter.ThisStore && !d.isThisStore(session.Store) {
			continue
		}
		session = d.catchUp(key, session)
		if joinBatches && isBatchPart(session) {
			d.gather(parts, session, modelOn)
			continue
		}
		if session.Running() {
			session = d.tickIfDue(session, modelOn)
		}
		if session.Running() {
			rows = append(rows, rowOf(session.State))
		}
	}
	if joinBatches {
		rows = append(rows, d.batchRows(parts, filter.ThisStore)...)
	}
	if filter.HermesWork && filter.SessionID == "" && (!filter.ThisStore || d.StoreHome.Path == d.Hermes.Path) {
		// The plugin does not report the turns of kanban tasks and cron jobs.
		for _, countdown := range d.hermesCountdowns() {
			rows = append(rows, rowOf(countdown.state))
		}
	}
	livehost.SortRows(rows)
	return rows, nil
}

// keysFor gives one session's key, or those of all running sessions when the ID is empty.
func (d *Driver) keysFor(sessionID string) ([]sessions.Key, error) {
	if sessionID == "" {
		return d.sessionFolder().Running()
	}
	return []sessions.Key{sessions.KeyOf(sessionID)}, nil
}

func (d *Driver) isThisStore(path string) bool { return machine.SameFile(path, d.Store.Path) }

func rowOf(state *core.LiveState) core.SessionRow {
	return core.SessionRow{SessionID: state.SessionID, RunEstimates: state.Views()}
}

// catchUp gives the session as it was when that fails, since the next look tries again.
func (d *Driver) catchUp(key sessions.Key, session sessions.Session) sessions.Session {
	if d.CatchUp == nil || d.atOtherTime(session) || len(d.CatchUp(*session.State)) == 0 {
		return session
	}
	reply, _ := d.applyUpdate(Update{SessionID: session.State.SessionID, Events: d.CatchUp}, d.tickWait())
	d.handOnAsks(reply)
	if updated, err := d.sessionFolder().Load(key); err == nil {
		return updated
	}
	return session
}

// tickWait is short because whoever holds a session's lock is doing what has fallen due.
func (d *Driver) tickWait() time.Duration { return min(d.Store.Wait, 250*time.Millisecond) }

// tickIfDue gives the session as it was when the tick fails, since its countdowns still hold.
func (d *Driver) tickIfDue(session sessions.Session, modelOn bool) sessions.Session {
	due := session.NextTickAt <= float64(d.Now().UnixMilli())
	mustForgetText := session.ModelOn && !modelOn
	if !due && !mustForgetText && !session.Process.Gone() {
		return session
	}
	reply, err := d.stepAndAsk(core.LiveEvent{Type: "tick", SessionID: session.State.SessionID}, d.tickWait())
	if err == nil {
		session.State = reply.State
	}
	return session
}

package driver

import (
	"fmt"
	"os"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/batches"
	"github.com/eta/eta/native/internal/sessions"
	"github.com/eta/eta/native/internal/store"
)

// batchParts holds the parts of batches, by the store that they record in.
type batchParts map[string][]core.LiveBatch

func (d *Driver) batchFolder() batches.Folder { return batches.In(string(d.sessionFolder())) }

// noteBatch keeps a batch known between two of its items, when no session speaks for it.
func (d *Driver) noteBatch(storePath string, before, after *core.LiveState) {
	part, goesOn := after.Batch()
	isPart := goesOn
	if !goesOn {
		part, isPart = before.Batch()
	}
	switch {
	case !isPart:
	case !part.Declared():
		_ = d.batchFolder().Touch(storePath, part, d.Now()) // only the row between two items is lost
	case !goesOn:
		d.batchFolder().ForgetDeclared(storePath, part)
	case before == nil || len(before.Runs) == 0:
		_ = d.batchFolder().Declare(storePath, part.ID, after.SessionID) // it then lives by its own events alone
	}
}

// keepDeclaredAlive passes an item's start on as a sign of life, since the script that declared its batch
// may say nothing more for days.
func (d *Driver) keepDeclaredAlive(start core.LiveEvent) {
	const every = 10 * time.Minute
	if sessionID := d.batchFolder().Remind(d.Store.Path, start.Batch, every); sessionID != "" {
		_, _ = d.stepAndAsk(core.LiveEvent{Type: "tool", SessionID: sessionID}, d.tickWait()) // a later item tries again
	}
}

func isBatchPart(session sessions.Session) bool {
	_, isPart := session.State.Batch()
	return isPart
}

// gather adds a session that is part of a batch to parts. An item's own countdown is not shown, so it is
// ticked only to find out whether it has been abandoned.
func (d *Driver) gather(parts batchParts, session sessions.Session, modelOn bool) {
	part, isPart := session.State.Batch()
	if !isPart {
		return
	}
	silence := d.Now().Sub(time.UnixMilli(int64(session.State.Runs[0].Tracking.SeenAt)))
	if part.Declared() || session.Process.Gone() || silence > time.Hour {
		part, isPart = d.tickIfDue(session, modelOn).State.Batch()
	}
	if isPart {
		parts[session.Store] = append(parts[session.Store], part)
	}
}

// shownBatch is a batch that has a row.
type shownBatch struct {
	core.LiveBatch
	store string
	view  core.RunEstimateView
}

// shownBatches joins the parts, and those that are between two items, and brings each one's view up to date.
func (d *Driver) shownBatches(parts batchParts, thisStore bool) (shown []shownBatch) {
	folder := d.batchFolder()
	known := batchParts{}
	for _, seen := range folder.Seen() {
		if !thisStore || d.isThisStore(seen.Store) {
			known[seen.Store] = append(known[seen.Store], seen.Batch)
		}
	}
	for path, running := range parts {
		known[path] = append(known[path], running...)
	}
	realTime := !d.ClockStopped() // a look at some other time must not change what others see
	for path, all := range known {
		for _, batch := range core.JoinBatches(all) {
			before := folder.Row(path, batch)
			row := before
			if !batch.Stale(d.Now()) {
				row, _ = core.NextBatchRow(d.batchHost(path), batch, before) // the system clock cannot fail
			}
			switch {
			case batch.Shown(row.View, d.Now()):
				shown = append(shown, shownBatch{batch, path, row.View})
				if realTime && row.CountedAt != before.CountedAt {
					_ = folder.SaveRow(path, batch, row) // the next look then works it out again
				}
			case realTime:
				folder.Forget(path, batch)
			}
		}
	}
	return shown
}

func (d *Driver) batchHost(storePath string) hostabi.Host {
	return d.stepHost(store.Store{Path: storePath, Wait: d.Store.Wait, Hurried: true})
}

// batchRows gives one row for each batch, those that other processes follow included.
func (d *Driver) batchRows(parts batchParts, thisStore bool) (rows []core.SessionRow) {
	shown := d.shownBatches(parts, thisStore)
	uses := map[string]int{}
	for _, batch := range shown {
		uses[batch.view.RunID]++
	}
	for _, batch := range shown {
		if uses[batch.view.RunID] > 1 {
			batch.view.RunID += "@" + batch.Lane
		}
		views := append([]core.RunEstimateView{batch.view}, batch.Under()...)
		rows = append(rows, core.SessionRow{SessionID: batch.view.RunID, RunEstimates: views})
	}
	for _, followed := range d.batchFolder().Followed() {
		if !thisStore || d.isThisStore(followed.Store) {
			rows = append(rows, core.SessionRow{SessionID: followed.View.RunID, RunEstimates: []core.RunEstimateView{followed.View}})
		}
	}
	return rows
}

// Batches lists the batches in this store that have a row now, for [core.EstimateLiveBatch].
func (d *Driver) Batches() ([]core.LiveBatch, error) {
	if d.NoFolder != nil {
		return nil, d.NoFolder
	}
	keys, err := d.sessionFolder().Running()
	if err != nil {
		return nil, err
	}
	modelOn := d.model().On
	parts := batchParts{}
	for _, key := range keys {
		if session, _ := d.sessionFolder().Load(key); session.Running() && d.isThisStore(session.Store) {
			d.gather(parts, session, modelOn)
		}
	}
	var going []core.LiveBatch
	for _, shown := range d.shownBatches(parts, true) {
		going = append(going, shown.LiveBatch)
	}
	return going, nil
}

// ShowBatch gives a batch that this process forecasts for itself a row in [Driver.Sessions], until
// [Driver.HideBatch] or the end of the process. It writes only when the row has changed.
func (d *Driver) ShowBatch(title string, answer core.Answer) error {
	if d.NoFolder != nil {
		return d.NoFolder
	}
	before := d.batchFolder().Own()
	named := before
	named.RunID = fmt.Sprintf("follow:%d", os.Getpid())
	named.Label = title
	view := core.FollowedView(named, answer)
	if view.Seq == before.Seq && view.Label == before.Label {
		return nil
	}
	view.Seq = before.Seq + 1
	return d.batchFolder().SaveOwn(d.Store.Path, view)
}

// HideBatch withdraws the row of [Driver.ShowBatch].
func (d *Driver) HideBatch() {
	if d.NoFolder == nil {
		d.batchFolder().ForgetOwn()
	}
}

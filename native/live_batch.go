package native

import (
	"fmt"
	"os"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/batches"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/sessions"
	"github.com/eta/eta/native/internal/store"
)

// batchParts holds the parts of batches, by the store that they record in.
type batchParts map[string][]core.LiveBatch

func (h *Host) batchFolder() batches.Folder { return batches.In(string(h.liveFolder())) }

// noteBatch keeps a batch known between two of its items, when no session speaks for it.
func (h *Host) noteBatch(storePath string, before, after *core.LiveState) {
	part, goesOn := after.Batch()
	isPart := goesOn
	if !goesOn {
		part, isPart = before.Batch()
	}
	switch {
	case !isPart:
	case !part.Declared():
		_ = h.batchFolder().Touch(storePath, part, h.now()) // only the row between two items is lost
	case !goesOn:
		h.batchFolder().ForgetDeclared(storePath, part)
	case before == nil || len(before.Runs) == 0:
		_ = h.batchFolder().Declare(storePath, part.ID, after.SessionID) // it then lives by its own events alone
	}
}

// keepDeclaredAlive passes an item's start on as a sign of life, since the script that declared its batch
// may say nothing more for days.
func (h *Host) keepDeclaredAlive(start core.LiveEvent) {
	const every = 10 * time.Minute
	if sessionID := h.batchFolder().Remind(h.store.Path, start.Batch, every); sessionID != "" {
		_, _ = h.stepAndAsk(core.LiveEvent{Type: "tool", SessionID: sessionID}, h.tickWait()) // a later item tries again
	}
}

// gather takes a session that is part of a batch. An item is not ticked, since its own countdown is not shown.
func (h *Host) gather(parts batchParts, session sessions.Session, modelOn bool) (taken bool) {
	part, isPart := session.State.Batch()
	if !isPart {
		return false
	}
	mayBeAbandoned := session.Process.Gone() || h.now().Sub(time.UnixMilli(int64(session.State.Runs[0].Tracking.SeenAt))) > time.Hour
	if part.Declared() || mayBeAbandoned {
		part, isPart = h.tickIfDue(session, modelOn).State.Batch()
	}
	if isPart {
		parts[session.Store] = append(parts[session.Store], part)
	}
	return true
}

// shownBatch is a batch that has a row.
type shownBatch struct {
	core.LiveBatch
	store string
	view  core.RunEstimateView
}

// shownBatches joins the parts, and those that are between two items, and brings each one's view up to date.
func (h *Host) shownBatches(parts batchParts, thisStore bool) (shown []shownBatch) {
	folder := h.batchFolder()
	known := batchParts{}
	for _, seen := range folder.Seen() {
		if !thisStore || machine.SameFile(seen.Store, h.store.Path) {
			known[seen.Store] = append(known[seen.Store], seen.Batch)
		}
	}
	for path, running := range parts {
		known[path] = append(known[path], running...)
	}
	realTime := h.options.Now.IsZero() // a look at some other time must not change what others see
	for path, all := range known {
		for _, batch := range core.JoinBatches(all) {
			before := folder.Row(path, batch)
			row := before
			if !batch.Stale(h.now()) {
				row, _ = core.NextBatchRow(h.batchHost(path), batch, before) // the system clock cannot fail
			}
			switch {
			case batch.Shown(row.View, h.now()):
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

func (h *Host) batchHost(storePath string) hostabi.Host {
	return liveHost{now: h.now(), runs: store.Store{Path: storePath, Wait: h.store.Wait, Hurried: true}}
}

// batchRows gives one row for each batch, those that other processes follow included.
func (h *Host) batchRows(parts batchParts, thisStore bool) (rows []core.SessionRow) {
	shown := h.shownBatches(parts, thisStore)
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
	for _, followed := range h.batchFolder().Followed() {
		if !thisStore || machine.SameFile(followed.Store, h.store.Path) {
			rows = append(rows, core.SessionRow{SessionID: followed.View.RunID, RunEstimates: []core.RunEstimateView{followed.View}})
		}
	}
	return rows
}

// Batches lists the batches in this Host's store that have a row now, for [core.EstimateLiveBatch].
func (h *Host) Batches() ([]core.LiveBatch, error) {
	if h.noFolder != nil {
		return nil, h.noFolder
	}
	keys, err := h.liveFolder().Running()
	if err != nil {
		return nil, err
	}
	model, _ := h.readModelSettings()
	parts := batchParts{}
	for _, key := range keys {
		if session, _ := h.liveFolder().Load(key); session.Running() && machine.SameFile(session.Store, h.store.Path) {
			h.gather(parts, session, model.on)
		}
	}
	var going []core.LiveBatch
	for _, shown := range h.shownBatches(parts, true) {
		going = append(going, shown.LiveBatch)
	}
	return going, nil
}

// ShowBatch gives a batch that this process forecasts for itself a row in [Host.Sessions], until
// [Host.HideBatch] or the end of the process. It writes only when the row has changed.
func (h *Host) ShowBatch(title string, answer core.Answer) error {
	if h.noFolder != nil {
		return h.noFolder
	}
	before := h.batchFolder().Own()
	named := before
	named.RunID, named.Label = fmt.Sprintf("follow:%d", os.Getpid()), title
	view := core.FollowedView(named, answer)
	if view.Seq == before.Seq && view.Label == before.Label {
		return nil
	}
	view.Seq = before.Seq + 1
	return h.batchFolder().SaveOwn(h.store.Path, view)
}

// HideBatch withdraws the row of [Host.ShowBatch].
func (h *Host) HideBatch() {
	if h.noFolder == nil {
		h.batchFolder().ForgetOwn()
	}
}

// Package demo is the host behind `eta serve --demo`. All its data is invented and kept in memory.
package demo

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/livehost"
	"github.com/eta/eta/internal/runquery"
	"github.com/eta/eta/native"
)

// Callers can add to the demo, so its memory needs limits of its own.
const maxRuns, maxSessions = 50_000, 1000

// Host has invented runs, a kanban board, and sessions that play through the real tracker in a loop.
type Host struct {
	hostabi.Unavailable
	clock func() time.Time
	zone  string

	mutex    sync.Mutex
	runs     hostabi.Runs
	sessions map[string]core.LiveStepReply // each session's last step
	scenes   []*scene
}

// New invents a history that ends now. An empty zone means the clock's own offset.
func New(clock func() time.Time, zone string) *Host {
	now := clock()
	return &Host{clock: clock, zone: zone, runs: inventRuns(now), sessions: map[string]core.LiveStepReply{}, scenes: inventScenes(now)}
}

// Now reads the clock.
func (h *Host) Now() (time.Time, error) { return h.clock(), nil }

// Timezone gives the zone that New was given.
func (h *Host) Timezone() (hostabi.Zone, error) {
	_, offset := h.clock().Zone()
	return hostabi.Zone{Name: h.zone, OffsetSeconds: &offset}, nil
}

// Kanban gives the one board.
func (h *Host) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	if query.Board != "" && query.Board != boardName {
		return hostabi.Board{}, fmt.Errorf("%w: the demo's only board is %q", hostabi.ErrUnavailable, boardName)
	}
	return inventBoard(h.clock()), nil
}

// Runs reads the invented runs and those recorded since.
func (h *Host) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.read(query)
}

func (h *Host) read(query hostabi.RunsQuery) (hostabi.History, error) {
	return runquery.Answer(query, h.runs), nil
}

// AppendRun keeps a run until the program ends.
func (h *Host) AppendRun(run hostabi.Run) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.record(run)
}

func (h *Host) record(run hostabi.Run) error {
	if len(h.runs) >= maxRuns {
		return fmt.Errorf("the demo holds %d runs, which is its limit; start it again", maxRuns)
	}
	if run.ID == "" || !slices.ContainsFunc(h.runs, func(old hostabi.Run) bool { return old.ID == run.ID && old.Lane == run.Lane }) {
		h.runs = append(h.runs, run)
	}
	return nil
}

// Live applies a caller's event, beside the invented sessions.
func (h *Host) Live(event core.LiveEvent) (core.LiveStepReply, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if _, known := h.sessions[event.SessionID]; !known && len(h.sessions) >= maxSessions {
		return core.LiveStepReply{}, fmt.Errorf("the demo holds %d sessions, which is its limit; start it again", maxSessions)
	}
	return h.step(event, h.clock())
}

// Sessions plays the scenes up to now and lists every session that has runs going, oldest first.
func (h *Host) Sessions(native.SessionFilter) ([]core.SessionRow, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	now := h.clock()
	for _, scene := range h.scenes {
		if err := scene.playUntil(now, h.step); err != nil {
			return nil, err
		}
	}
	rows := []core.SessionRow{}
	for id := range h.sessions {
		if err := h.tickUntil(id, now); err != nil {
			return nil, err
		}
		if views := h.sessions[id].Views; len(views) > 0 {
			rows = append(rows, core.SessionRow{SessionID: id, RunEstimates: views})
		}
	}
	livehost.SortRows(rows)
	return rows, nil
}

func (h *Host) step(event core.LiveEvent, at time.Time) (core.LiveStepReply, error) {
	if err := h.tickUntil(event.SessionID, at); err != nil {
		return core.LiveStepReply{}, err
	}
	return h.apply(event, at)
}

// tickUntil makes each estimate at the moment it fell due, as if somebody had been watching all along.
func (h *Host) tickUntil(sessionID string, until time.Time) error {
	var last float64
	for {
		due := h.sessions[sessionID].NextTickAt
		if due == nil || *due <= last || *due >= float64(until.UnixMilli()) {
			return nil
		}
		last = *due
		if _, err := h.apply(core.LiveEvent{Type: "tick", SessionID: sessionID}, time.UnixMilli(int64(last)+1)); err != nil {
			return err
		}
	}
}

func (h *Host) apply(event core.LiveEvent, at time.Time) (core.LiveStepReply, error) {
	args := core.LiveStepArgs{State: h.sessions[event.SessionID].State, Event: &event}
	reply, err := core.LiveStep(livehost.At(at, h.read), core.Request[core.LiveStepArgs]{Args: args})
	if err != nil {
		return reply, err
	}
	h.sessions[event.SessionID] = reply
	if reply.State == nil {
		delete(h.sessions, event.SessionID)
	}
	return reply, livehost.StoreEffects(reply.Effects, h.recordLive, h.retract)
}

func (h *Host) recordLive(run hostabi.Run) error {
	if run.Batch == evalScene {
		return nil
	}
	return h.record(run)
}

func (h *Host) retract(lane, id string) error {
	h.runs = slices.DeleteFunc(h.runs, func(run hostabi.Run) bool { return run.Lane == lane && run.ID == id })
	return nil
}

package native

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/sessions"
	"github.com/eta/eta/native/internal/store"
)

// maxSessions limits the sessions that have runs going at once.
const maxSessions = 1000

var errTooManySessions = fmt.Errorf("%d sessions are running, which is the limit; finish some of those in `eta live list`", maxSessions)

func (h *Host) liveFolder() sessions.Folder { return sessions.Folder(filepath.Join(h.folder, "live")) }

// Live applies an event to its session, which is kept in eta's folder (docs/install.md#files), records the runs
// that it finishes and hands on any questions for the model. When only the recording fails, the session
// is still saved, and the reply comes with the error.
func (h *Host) Live(event core.LiveEvent) (core.LiveStepReply, error) {
	if h.noFolder != nil {
		return core.LiveStepReply{}, h.noFolder
	}
	if event.Type == "start" {
		if err := h.makeRoom(sessions.KeyOf(event.SessionID)); err != nil {
			return core.LiveStepReply{}, err
		}
	}
	if event.Type == "start" && event.Batch != "" {
		h.keepDeclaredAlive(event)
	}
	return h.stepAndAsk(event, h.store.Wait)
}

func (h *Host) stepAndAsk(event core.LiveEvent, wait time.Duration) (core.LiveStepReply, error) {
	reply, err := h.step(event, wait)
	h.handOnAsks(reply)
	return reply, err
}

func (h *Host) handOnAsks(reply core.LiveStepReply) {
	for _, effect := range reply.Effects {
		if effect.Ask != nil {
			h.handOn(*effect.Ask)
		}
	}
}

func (h *Host) step(event core.LiveEvent, wait time.Duration) (core.LiveStepReply, error) {
	only := func(core.LiveState) []core.LiveEvent { return []core.LiveEvent{event} }
	return h.applyUpdate(LiveUpdate{SessionID: event.SessionID, Events: only}, wait)
}

// applyUpdate gives the last step's reply, with the effects of all the steps.
func (h *Host) applyUpdate(update LiveUpdate, wait time.Duration) (core.LiveStepReply, error) {
	folder, key := h.liveFolder(), sessions.KeyOf(update.SessionID)
	unlock, err := folder.Lock(key, wait)
	if err != nil {
		return core.LiveStepReply{}, err
	}
	defer unlock()
	before, err := folder.Load(key)
	corrupt := errors.Is(err, sessions.ErrCorrupt) // nothing in it can be saved, so the session starts afresh
	if err != nil && !corrupt {
		return core.LiveStepReply{}, err
	}
	runs := store.Store{Path: h.store.Path, Wait: wait, Hurried: true}
	if before.Running() {
		runs.Path = before.Store
	}
	model, _ := h.readModelSettings() // a bad setting costs the model, not the countdown; Diagnose names it
	events := update.eventsFor(before)
	onlyTick := len(events) == 1 && events[0].Type == "tick" && events[0].Note == ""
	process := before.Process
	if process.Gone() {
		process = machine.Process{}
		if onlyTick {
			events = []core.LiveEvent{{Type: "end", SessionID: update.SessionID}}
		}
	}
	reply, refused := h.stepThrough(before.State, events, runs, model)
	if reply.Views == nil {
		return core.LiveStepReply{}, refused
	}
	unrecorded := h.record(runs, reply.Effects)
	stoppedClock := !h.options.Now.IsZero()
	if onlyTick && stoppedClock && !before.StoppedClock {
		reply.Effects = nil
		return reply, nil // a look at some other time must not revise or expire what is really running
	}
	changed := slices.ContainsFunc(reply.Effects, func(effect core.LiveEffect) bool { return effect.Type == "save" })
	if changed || corrupt || before.Running() && before.ModelOn != model.on {
		after := sessions.Session{Store: runs.Path, ModelOn: model.on, StoppedClock: stoppedClock, State: reply.State}
		after.Process = cmp.Or(machine.FindProcess(update.Process), process)
		if reply.NextTickAt != nil {
			after.NextTickAt = *reply.NextTickAt
		}
		h.noteBatch(runs.Path, before.State, reply.State)
		if err := folder.Save(key, after); err != nil {
			return core.LiveStepReply{}, err
		}
	}
	return reply, cmp.Or(refused, unrecorded)
}

// stepThrough gives a reply with nil Views when no event was taken.
func (h *Host) stepThrough(
	state *core.LiveState, events []core.LiveEvent, runs store.Store, model modelSettings,
) (last core.LiveStepReply, refused error) {
	settings := core.Settings{RunEstimates: model.on, Model: model.name, ModelFormat: model.format}
	effects := []core.LiveEffect{}
	for _, event := range events {
		request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{State: state, Event: &event}}
		request.Settings = settings
		reply, err := core.LiveStep(liveHost{now: h.now(), runs: runs}, request)
		if err != nil {
			refused = cmp.Or(refused, err)
			continue
		}
		state = reply.State
		effects = append(effects, reply.Effects...)
		last = reply
	}
	last.Effects = effects
	return last, refused
}

// record stores the runs that have finished, and deletes those that turned out not to have.
func (h *Host) record(runs store.Store, effects []core.LiveEffect) (failure error) {
	for _, effect := range effects {
		if effect.Retract != nil {
			failure = cmp.Or(failure, runs.Retract(effect.Retract.Lane, effect.Retract.ID))
		}
		if effect.Run != nil {
			failure = cmp.Or(failure, h.appendTo(runs, *effect.Run))
		}
	}
	return failure
}

// liveHost gives a step the clock and one store. Unlike [Host.Runs], it never imports past runs.
type liveHost struct {
	hostabi.Unavailable
	now  time.Time
	runs store.Store
}

func (l liveHost) Now() (time.Time, error) { return l.now, nil }

func (l liveHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	l.runs.Wait = min(l.runs.Wait, hermesReadWait)
	runs, err := l.runs.Runs(query)
	return hostabi.History{Runs: runs}, err
}

// makeRoom has each new session clear away a few abandoned ones, which nothing else may ever look at.
func (h *Host) makeRoom(key sessions.Key) error {
	const idle, fewAtOnce = time.Hour, 4
	folder := h.liveFolder()
	if folder.Held(key) {
		return nil // these start by the hundred, and cannot be abandoned
	}
	keys, err := folder.Running()
	if err != nil || slices.Contains(keys, key) {
		return err
	}
	folder.DropDrafts(time.Minute, h.tickWait())
	model, _ := h.readModelSettings()
	cleared := 0
	for _, other := range keys {
		if cleared < fewAtOnce && folder.Idle(other) > idle && h.clearIfAbandoned(other, model.on) {
			cleared++
		}
	}
	if len(keys)-cleared >= maxSessions {
		return errTooManySessions
	}
	return nil
}

// ResetCalibration clears the guesses of the selected runs, which are otherwise kept, and counts them.
func (h *Host) ResetCalibration(query hostabi.RunsQuery) (cleared int, err error) {
	if h.store.Path == "" {
		return 0, h.noFolder
	}
	return h.store.ClearGuesses(query)
}

package driver

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/livehost"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/sessions"
	"github.com/eta/eta/native/internal/settings"
	"github.com/eta/eta/native/internal/setup"
	"github.com/eta/eta/native/internal/store"
)

// applyUpdate steps a session under its lock. It gives the last step's reply, with the effects of all the steps.
func (d *Driver) applyUpdate(update Update, wait time.Duration) (core.LiveStepReply, error) {
	folder, key := d.sessionFolder(), sessions.KeyOf(update.SessionID)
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
	runs := store.Store{Path: d.Store.Path, Wait: wait, Hurried: true}
	if before.Running() {
		runs.Path = before.Store
	}

	events := update.eventsFor(before)
	onlyTick := len(events) == 1 && events[0].Type == "tick" && events[0].Note == ""
	process := before.Process
	if process.Gone() {
		process = machine.Process{}
		if onlyTick {
			events = []core.LiveEvent{{Type: "end", SessionID: update.SessionID}}
		}
	}
	model := d.model()
	reply, refused := d.stepThrough(before.State, events, runs, model)
	if reply.Views == nil {
		return core.LiveStepReply{}, refused
	}
	record := func(run hostabi.Run) error { return d.StoreRun(run, runs.Append) }
	unrecorded := livehost.StoreEffects(reply.Effects, record, runs.Retract)
	if onlyTick && d.atOtherTime(before) {
		reply.Effects = nil
		return reply, nil
	}

	changed := slices.ContainsFunc(reply.Effects, func(effect core.LiveEffect) bool { return effect.Type == "save" })
	modelSwitched := before.Running() && before.ModelOn != model.On
	if changed || corrupt || modelSwitched {
		after := sessions.Session{Store: runs.Path, ModelOn: model.On, StoppedClock: d.ClockStopped(), State: reply.State}
		after.Process = cmp.Or(machine.FindProcess(update.Process), process)
		if reply.NextTickAt != nil {
			after.NextTickAt = *reply.NextTickAt
		}
		d.noteBatch(runs.Path, before.State, reply.State)
		if err := folder.Save(key, after); err != nil {
			return core.LiveStepReply{}, err
		}
	}
	return reply, cmp.Or(refused, unrecorded)
}

// atOtherTime reports whether a session that runs in real time is being looked at with a stopped clock.
// Such a look must not revise or expire it.
func (d *Driver) atOtherTime(session sessions.Session) bool {
	return d.ClockStopped() && !session.StoppedClock
}

// stepThrough gives a reply with nil Views when no event was taken.
func (d *Driver) stepThrough(
	state *core.LiveState, events []core.LiveEvent, runs store.Store, model settings.Model,
) (last core.LiveStepReply, refused error) {
	effects := []core.LiveEffect{}
	for _, event := range events {
		request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{State: state, Event: &event}}
		request.Settings = core.Settings{RunEstimates: model.On, Model: model.Name, ModelFormat: model.Format}
		reply, err := core.LiveStep(d.stepHost(runs), request)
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

// stepHost gives a step the clock and one store.
func (d *Driver) stepHost(runs store.Store) hostabi.Host {
	runs.Wait = min(runs.Wait, setup.AgentReadWait)
	return livehost.At(d.Now(), runs.History)
}

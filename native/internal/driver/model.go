package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/model"
	"github.com/eta/eta/native/internal/settings"
)

// model is off while a setting is bad, which costs the model and not the countdown. Doctor names the setting.
func (d *Driver) model() settings.Model {
	chosen, _ := d.Settings.Model()
	return chosen
}

// AskModel posts one question to the decision model, if it is on, and applies the reply to its run.
func (d *Driver) AskModel(ctx context.Context, ask core.ModelAsk) error {
	chosen, err := d.Settings.Model()
	if !chosen.On {
		return err
	}
	reply := post(ctx, chosen, ask.Body)
	_, err = d.Apply(core.LiveEvent{
		Type: "model", SessionID: ask.SessionID, RunID: ask.RunID, Ask: ask.Ask,
		Status: reply.Status, Body: reply.Body, Failure: reply.Failure,
	})
	return err
}

func post(ctx context.Context, chosen settings.Model, question string) model.Reply {
	key, err := chosen.Key()
	if err != nil {
		return model.Reply{Failure: "auth", Body: err.Error()}
	}
	return model.Post(ctx, chosen.URL, key, question)
}

func (d *Driver) handOnAsks(reply core.LiveStepReply) {
	for _, effect := range reply.Effects {
		switch {
		case effect.Ask == nil:
		case d.Ask != nil:
			d.Ask(*effect.Ask)
		default:
			ask := *effect.Ask
			go func() { _ = d.AskModel(context.Background(), ask) }() // the next trigger asks again
		}
	}
}

// ForgetTaskText takes task text off the disk at once, if the model is off.
func (d *Driver) ForgetTaskText() error {
	if d.model().On {
		return nil
	}
	folder := d.sessionFolder()
	folder.DropDrafts(0, d.Store.Wait)
	keys, err := folder.Running()
	for _, key := range keys {
		// A step that read the old setting may still be under way, so every session is ticked under its lock.
		if session, _ := folder.Load(key); session.Running() {
			_, tickErr := d.step(core.LiveEvent{Type: "tick", SessionID: session.State.SessionID}, d.Store.Wait)
			err = errors.Join(err, tickErr)
		} else {
			folder.Tidy(key, d.Store.Wait)
		}
	}
	if err != nil {
		return fmt.Errorf("the model is off, but some task text may still be on disk: %w", err)
	}
	return nil
}

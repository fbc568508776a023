package driver

import (
	"fmt"
	"slices"
	"time"

	"github.com/eta/eta/native/internal/sessions"
)

// MaxSessions limits the sessions that have runs going at once.
const MaxSessions = 1000

// ErrTooManySessions refuses a session past [MaxSessions].
var ErrTooManySessions = fmt.Errorf("%d sessions are running, which is the limit; finish some of those in `eta live list`", MaxSessions)

// makeRoom has each new session clear away a few abandoned ones, which nothing else may ever look at.
func (d *Driver) makeRoom(key sessions.Key) error {
	const idle, fewAtOnce = time.Hour, 4
	folder := d.sessionFolder()
	if folder.Held(key) {
		return nil // these start by the hundred, and cannot be abandoned
	}
	keys, err := folder.Running()
	if err != nil || slices.Contains(keys, key) {
		return err
	}
	folder.DropDrafts(time.Minute, d.tickWait())
	modelOn := d.model().On
	cleared := 0
	for _, other := range keys {
		if cleared == fewAtOnce || folder.Idle(other) <= idle {
			continue
		}
		gone := d.clearIfAbandoned(other, modelOn)
		if gone {
			cleared++
		}
	}
	if len(keys)-cleared >= MaxSessions {
		return ErrTooManySessions
	}
	return nil
}

// clearIfAbandoned reports whether a session no longer counts as running.
func (d *Driver) clearIfAbandoned(key sessions.Key, modelOn bool) bool {
	session, err := d.sessionFolder().Load(key)
	if err != nil || !session.Running() {
		return d.sessionFolder().Tidy(key, d.tickWait())
	}
	return !d.tickIfDue(session, modelOn).Running()
}

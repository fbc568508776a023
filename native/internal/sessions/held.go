package sessions

import (
	"os"
	"time"

	"github.com/eta/eta/native/internal/machine"
)

// alive holds a locked file for each held session.
const alive = "alive"

// Hold ties a session that is yet to start to this process. The session is gone once release is called or
// the process dies. Its ID must never be used again, which is why its files can be removed without its lock.
func (f Folder) Hold(key Key) (release func(), err error) {
	stop, err := machine.ShowLife(f.path(alive, key))
	if err != nil {
		return nil, unusable(err)
	}
	return func() {
		stop()
		f.discard(key)
		if key[0] == '0' { // one in sixteen, so that few commands pay for a look through the folder
			f.sweepHeld()
		}
	}, nil
}

// sweepHeld removes what dead holders left. A young file's holder may be about to lock it.
func (f Folder) sweepHeld() {
	keys, _ := f.keys(alive)
	for _, key := range keys {
		if path := f.path(alive, key); age(path) > time.Hour && machine.LifeEnded(path) {
			f.discard(key)
		}
	}
}

// Held reports whether [Folder.Hold] was called for a session.
func (f Folder) Held(key Key) bool {
	_, err := os.Stat(f.path(alive, key))
	return err == nil
}

// unlessReleased gives no session in place of one whose holder has gone.
func (f Folder) unlessReleased(key Key, session Session) Session {
	if !session.Process.Holds || !machine.LifeEnded(f.path(alive, key)) {
		return session
	}
	f.discard(key)
	return Session{}
}

func (f Folder) discard(key Key) {
	for _, part := range []string{running, drafts, alive} {
		_ = remove(f.path(part, key)) // the next reader tries again
	}
}

package store

import (
	"context"
	"math/rand/v2"
	"os"
	"time"
)

const (
	firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond
	// crowdWaits bounds the wait in a crowd, as a multiple of Store.Wait.
	crowdWaits = 12
)

// patience is one call's wait for a lock. It backs off exponentially, with jitter: hundreds of processes
// that poll every millisecond leave the lock's holder no processor.
type patience struct {
	store     Store
	deadline  time.Time
	renewals  int
	nextPause time.Duration
}

func (s Store) newPatience() *patience {
	return &patience{store: s, deadline: time.Now().Add(s.Wait), nextPause: firstPause}
}

// pause sleeps before another try, or reports that the wait is over. It has the form of a busy handler.
func (p *patience) pause(context.Context, int) bool {
	if !time.Now().Before(p.deadline) && !p.renew() {
		return false
	}
	time.Sleep(min(rand.N(p.nextPause), time.Until(p.deadline)))
	p.nextPause = min(2*p.nextPause, longestPause)
	return true
}

// renew waits on while others are getting their turn, since the store is then crowded and not stuck.
func (p *patience) renew() bool {
	if p.store.Hurried || p.renewals == crowdWaits || !p.store.writtenSince(p.deadline.Add(-p.store.Wait/2)) {
		return false
	}
	p.renewals++
	p.deadline = time.Now().Add(p.store.Wait)
	return p.store.Wait > 0
}

func (s Store) writtenSince(moment time.Time) bool {
	for _, path := range []string{s.Path, s.Path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(moment) {
			return true
		}
	}
	return false
}

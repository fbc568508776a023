package store

import (
	"context"
	"math/rand/v2"
	"time"
)

const firstPause, longestPause = 4 * time.Millisecond, 200 * time.Millisecond

// patience is one call's wait for a lock. It backs off exponentially, with jitter: hundreds of processes
// that poll every millisecond leave the lock's holder no processor.
type patience struct {
	deadline  time.Time
	nextPause time.Duration
}

func (s Store) newPatience() *patience {
	return &patience{deadline: time.Now().Add(s.Wait), nextPause: firstPause}
}

// pause sleeps before another try, or reports that the wait is over. It has the form of a busy handler.
func (p *patience) pause(context.Context, int) bool {
	left := time.Until(p.deadline)
	if left <= 0 {
		return false
	}
	time.Sleep(min(rand.N(p.nextPause), left))
	p.nextPause = min(2*p.nextPause, longestPause)
	return true
}

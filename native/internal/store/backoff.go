package store

import (
	"context"
	"math/rand/v2"
	"time"
)

const firstPause, longestPause = 4 * time.Millisecond, 200 * time.Millisecond

// backoff is one call's wait for a lock. Its pauses double, with jitter: hundreds of processes
// that poll every millisecond leave the lock's holder no processor.
type backoff struct {
	deadline  time.Time
	nextPause time.Duration
}

func (s Store) newBackoff() *backoff {
	return &backoff{deadline: time.Now().Add(s.Wait), nextPause: firstPause}
}

// pause sleeps before another try, or reports that the wait is over. It has the form of a busy handler.
func (b *backoff) pause(context.Context, int) bool {
	left := time.Until(b.deadline)
	if left <= 0 {
		return false
	}
	time.Sleep(min(rand.N(b.nextPause), left))
	b.nextPause = min(2*b.nextPause, longestPause)
	return true
}

package github

import "time"

// SetClock lets a test bring the next poll on without waiting for it.
func (w *Watcher) SetClock(clock func() time.Time) { w.clock = clock }

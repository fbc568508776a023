package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// spoolAfter is how long a writer tries the store before it may leave its run pending.
const spoolAfter = 250 * time.Millisecond

// Append stores a run, unless its lane has that ID, and trims the lane. A run from the tracker takes the
// place of the same turn as a transcript showed it. In a crowd of writers the run is left pending, so that
// one transaction takes in many. A store that is simply locked is waited for, unless the writer is hurried.
func (s Store) Append(run hostabi.Run, keep int, now hostabi.Instant) error {
	began := time.Now()
	brief := s
	brief.Wait = min(s.Wait, spoolAfter)
	for {
		err := brief.appendNow(run, keep, now)
		if err == nil {
			s.takeInIfFree()
			return nil
		}
		if !isBusy(err) {
			return err
		}
		if s.Hurried || s.hasPending() || s.writtenSince(began) {
			if _, err := s.spool(run, keep, now); err == nil {
				return nil
			}
		}
		if time.Since(began) >= s.Wait {
			return s.explain(errors.Unwrap(err)) // so that it names the whole wait
		}
	}
}

// Deliver is a hurried [Store.Append] that makes the run safe before it so much as opens the store.
func (s Store) Deliver(run hostabi.Run, keep int, now hostabi.Instant) error {
	s.Hurried, s.Wait = true, min(s.Wait, spoolAfter)
	path, err := s.spool(run, keep, now)
	if err != nil {
		return s.appendNow(run, keep, now)
	}
	err = s.takeInAll()
	if isRefusal(err) {
		s.dropPending(path) // no write would ever take it in
	}
	if isBusy(err) {
		return nil
	}
	return err
}

func (s Store) writtenSince(moment time.Time) bool {
	return slices.ContainsFunc([]string{s.Path, s.Path + "-wal"}, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(moment)
	})
}

// takeInAll goes round again for the runs whose writers gave up while this one held the lock.
func (s Store) takeInAll() (err error) {
	const rounds = 3
	for i := 0; i < rounds && err == nil && s.hasPending(); i++ {
		err = s.write(func(*sqlite3.Conn) error { return nil })
	}
	return err
}

// takeInIfFree does not wait. Runs that it cannot take in stay safe where they are.
func (s Store) takeInIfFree() {
	s.Wait = 0
	_ = s.takeInAll()
}

// takeIn inserts the pending runs, and gives the files to drop once that is committed.
func (s Store) takeIn(conn *sqlite3.Conn) (files []string, err error) {
	runs, files := s.pending()
	slices.SortFunc(runs, func(a, b pendingRun) int { return cmp.Compare(a.At, b.At) })
	latest := map[string]pendingRun{}
	for _, pending := range runs {
		if err := insert(conn, pending.Run); err != nil {
			return nil, err
		}
		latest[pending.Run.Lane] = pending
		files = append(files, pending.path)
	}
	for lane, pending := range latest {
		if err := trim(conn, lane, pending.Keep, pending.At); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// isBusy includes PROTOCOL, which SQLite gives a process that keeps losing the race for the log's locks.
func isBusy(err error) bool { return errors.Is(err, sqlite3.BUSY) || errors.Is(err, sqlite3.PROTOCOL) }

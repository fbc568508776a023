package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
)

// spoolAfter is how long a hurried writer tries the store before it leaves its run pending.
const spoolAfter = 250 * time.Millisecond

// appendOrSpool never loses a run to a busy store.
func (s Store) appendOrSpool(run hostabi.Run, keep int, now hostabi.Instant) error {
	brief := s
	brief.Wait = min(s.Wait, spoolAfter)
	err := brief.appendNow(run, keep, now)
	switch {
	case err == nil:
		s.takeInStragglers()
		return nil
	case isBusy(err):
		if s.Spool(run, keep, now) != nil {
			return s.appendNow(run, keep, now)
		}
		return nil
	case isRefusal(err):
		s.dropPending(s.pendingPath(run)) // no write would ever take it in
	}
	return err
}

// takeInStragglers is for runs whose writers gave up while this one held the lock.
func (s Store) takeInStragglers() {
	const rounds = 3
	s.Wait = 0
	for range rounds {
		if !s.hasPending() || s.write(func(*sqlite3.Conn) error { return nil }) != nil {
			return
		}
	}
}

// takeIn inserts the pending runs, and gives the files to drop once that is committed.
func (s Store) takeIn(conn *sqlite3.Conn) (spent []string, err error) {
	runs, spent := s.pending()
	slices.SortFunc(runs, func(a, b pendingRun) int { return cmp.Compare(a.At, b.At) })
	latest := map[string]pendingRun{}
	for _, pending := range runs {
		if err := insert(conn, pending.Run); err != nil {
			return nil, err
		}
		latest[pending.Run.Lane] = pending
		spent = append(spent, pending.path)
	}
	for lane, pending := range latest {
		if err := trim(conn, lane, pending.Keep, pending.At); err != nil {
			return nil, err
		}
	}
	return spent, nil
}

// pendingFor gives the pending runs that a query selects, after taking in what it can without waiting.
// Call it before reading the store: a run's file goes only after its row has come.
func (s Store) pendingFor(query hostabi.RunsQuery) (runs hostabi.Runs) {
	if s.Path == "" || !s.hasPending() {
		return nil
	}
	if !s.Hurried && !owner.Shared(s.Path) {
		s.takeInStragglers()
	}
	all, _ := s.pending()
	for _, pending := range all {
		if selects(query, pending.Run) {
			runs = append(runs, pending.Run)
		}
	}
	return runs
}

func selects(query hostabi.RunsQuery, run hostabi.Run) bool {
	anyLane := query.Lane == "" && query.Prefix == ""
	inLanes := anyLane || run.Lane == query.Lane || query.Prefix != "" && strings.HasPrefix(run.Lane, query.Prefix)
	if query.Items != nil {
		return inLanes && slices.Contains(*query.Items, run.Item)
	}
	return inLanes && strings.Contains(run.Lane, query.Contains)
}

// withPending adds the pending runs that were not taken in while the stored ones were read.
func withPending(stored, pending hostabi.Runs) hostabi.Runs {
	if len(pending) == 0 {
		return stored
	}
	type identity struct{ lane, id string }
	known := make(map[identity]bool, len(stored))
	for _, run := range stored {
		known[identity{run.Lane, run.ID}] = true
	}
	for _, run := range pending {
		if !known[identity{run.Lane, run.ID}] {
			stored = append(stored, run)
		}
	}
	slices.SortStableFunc(stored, func(a, b hostabi.Run) int {
		return cmp.Or(strings.Compare(a.Lane, b.Lane), cmp.Compare(a.StartedAt, b.StartedAt))
	})
	return stored
}

// isBusy includes PROTOCOL, which SQLite gives a process that keeps losing the race for the log's locks.
func isBusy(err error) bool { return errors.Is(err, sqlite3.BUSY) || errors.Is(err, sqlite3.PROTOCOL) }

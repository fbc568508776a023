package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runcsv"
)

// scanPageSize is how many runs a scan holds at once.
const scanPageSize = 1000

// Scan shows visit one snapshot of a lane, or of every lane, a page at a time by lane and then by start.
// It reuses the page. named says whether a run in any page has an item, a batch or tags.
func (s Store) Scan(lane string, visit func(page hostabi.Runs, named bool) error) error {
	query := hostabi.RunsQuery{Lane: lane}
	scan := scanner{visit: visit, pending: s.pendingFor(query)}
	slices.SortStableFunc(scan.pending, byLaneAndStart)
	scan.named = slices.ContainsFunc(scan.pending, runcsv.HasNames)
	err := s.read(func(conn *sqlite3.Conn, found layout) error { return scan.readStored(conn, found, query) })
	if err != nil {
		return err
	}
	scan.page = append(scan.page, scan.pending...)
	scan.flush()
	return scan.failure
}

type scanner struct {
	visit   func(page hostabi.Runs, named bool) error
	failure error // of visit, which is no fault of the store's
	named   bool
	pending hostabi.Runs
	page    hostabi.Runs
}

func (s *scanner) readStored(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (err error) {
	s.pending, err = notYetStored(conn, found, s.pending)
	if err != nil {
		return err
	}
	inLane := "TRUE"
	var args []any
	if query.Lane != "" {
		inLane = "lane = ?"
		args = []any{query.Lane}
	}
	selection := "SELECT " + runColumns(found) + " FROM runs WHERE " + inLane
	var reader runReader
	if !s.named && found.has("item", "batch", "tags") {
		err = eachRowUntil(conn, selection+" AND coalesce(item, batch, tags) IS NOT NULL", func(row *sqlite3.Stmt) bool {
			s.named = runcsv.HasNames(reader.read(row).Run)
			return s.named
		}, args...)
		if err != nil {
			return err
		}
	}
	return eachRowUntil(conn, selection+" ORDER BY lane, started_at, id", func(row *sqlite3.Stmt) bool {
		s.add(reader.read(row).Run)
		return s.failure != nil
	}, args...)
}

func (s *scanner) add(run hostabi.Run) {
	for len(s.pending) > 0 && byLaneAndStart(s.pending[0], run) < 0 {
		s.page = append(s.page, s.pending[0])
		s.pending = s.pending[1:]
	}
	s.page = append(s.page, run)
	if len(s.page) >= scanPageSize {
		s.flush()
	}
}

func (s *scanner) flush() {
	if len(s.page) > 0 && s.failure == nil {
		s.failure = s.visit(s.page, s.named)
	}
	s.page = s.page[:0]
}

func byLaneAndStart(a, b hostabi.Run) int {
	return cmp.Or(strings.Compare(a.Lane, b.Lane), cmp.Compare(a.StartedAt, b.StartedAt))
}

package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// laneReader gathers the latest runs of one lane after another.
type laneReader struct {
	query       hostabi.RunsQuery
	latestFirst statement
	rows        runReader
	runs        hostabi.Runs
	more        bool
}

// roomAhead is the most runs that a query's own figures reserve room for.
const roomAhead = 32_000

func newLaneReader(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (*laneReader, error) {
	columns := runColumns(found)
	if query.TimesOnly {
		columns = timeColumns
	}
	stmt, err := prepare(conn, "SELECT "+columns+" FROM runs WHERE lane = ? ORDER BY started_at DESC, id DESC")
	return &laneReader{query: query, latestFirst: stmt, runs: hostabi.Runs{}}, err
}

// readEach applies Newest and Since to each lane by itself, and stops at the end of a page.
func (r *laneReader) readEach(conn *sqlite3.Conn) error {
	since := r.query.Since
	if since == 0 {
		since = never
		if r.query.Newest == 0 {
			since = -never
		}
	}
	return eachLaneUntil(conn, r.query, func(lane string) (bool, error) {
		if r.query.PageSize > 0 && len(r.runs) >= r.query.PageSize {
			r.more = true
			return true, nil
		}
		return false, r.read(lane, r.query.Newest, since)
	})
}

// never is later than any start.
var never = hostabi.Instant(math.Inf(1))

// read adds a lane's newest runs, and any others that started since a time.
func (r *laneReader) read(lane string, newest int, since hostabi.Instant) error {
	first := len(r.runs)
	err := r.latestFirst.eachRowUntil(func(row *sqlite3.Stmt) bool {
		run := readTimes(row, lane)
		if len(r.runs)-first >= newest && run.StartedAt < since {
			r.more = r.more || r.query.Newest > 0
			return true
		}
		if !r.query.TimesOnly {
			r.rows.readDetails(row, &run)
		}
		if len(r.runs) == cap(r.runs) {
			r.grow()
		}
		r.runs = append(r.runs, run)
		return false
	}, lane)
	slices.Reverse(r.runs[first:])
	return err
}

// grow makes room for all that the query asks for, and then doubles. Runs are large, and append would copy them many times.
func (r *laneReader) grow() {
	asked := cmp.Or(r.query.PageSize, r.query.Newest)
	r.runs = slices.Grow(r.runs, max(len(r.runs), min(asked+asked/8, roomAhead)))
}

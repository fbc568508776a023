package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// never is later than any start.
var never = hostabi.Instant(math.Inf(1))

const latestInLane = " FROM runs WHERE lane = ? AND started_at <= ? ORDER BY started_at DESC, id DESC"

// until is the latest start that a query wants.
func until(query hostabi.RunsQuery) float64 { return float64(cmp.Or(query.Until, never)) }

// laneReader gathers the latest runs of one lane after another.
type laneReader struct {
	query hostabi.RunsQuery
	// since is the start from which runs are wanted whatever their number.
	since       hostabi.Instant
	columns     string
	latestFirst statement
	rows        runReader
	runs        hostabi.Runs
	more        bool
}

// roomAhead is the most runs that a query's own figures reserve room for.
const roomAhead = 32_000

func newLaneReader(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (r *laneReader, err error) {
	r = &laneReader{query: query, since: cmp.Or(query.Since, never), columns: timeColumns, runs: hostabi.Runs{}}
	if query.Since == 0 && query.Newest == 0 {
		r.since = -never
	}
	if !query.TimesOnly {
		r.columns = runColumns(found)
	}
	r.latestFirst, err = prepare(conn, "SELECT "+r.columns+latestInLane)
	return r, err
}

func (r *laneReader) readOne() error {
	if !laneSelector(r.query)(r.query.Lane) {
		return nil
	}
	return r.read(r.query.Lane, r.query.Newest)
}

func (r *laneReader) readListed(lanes []laneEnd) error {
	for _, end := range lanes {
		if r.query.Newest == 0 && end.last < r.since {
			continue
		}
		if err := r.read(end.lane, r.query.Newest); err != nil {
			return err
		}
	}
	return nil
}

func (r *laneReader) readPage(conn *sqlite3.Conn) error {
	return eachLaneUntil(conn, r.query, func(lane string) (bool, error) {
		if len(r.runs) >= r.query.PageSize {
			r.more = true
			return true, nil
		}
		return false, r.read(lane, 0)
	})
}

// read adds a lane's newest runs, and any others that started late enough.
func (r *laneReader) read(lane string, newest int) error {
	first := len(r.runs)
	err := r.latestFirst.eachRowUntil(func(row *sqlite3.Stmt) bool {
		if len(r.runs)-first >= newest && hostabi.Instant(row.ColumnFloat(startColumn)) < r.since {
			r.more = r.more || r.query.Newest > 0
			return true
		}
		r.add(row, lane)
		return false
	}, lane, until(r.query))
	slices.Reverse(r.runs[first:])
	return err
}

func (r *laneReader) add(row *sqlite3.Stmt, lane string) {
	if len(r.runs) == cap(r.runs) {
		r.grow()
	}
	r.runs = append(r.runs, readTimes(row, lane))
	if !r.query.TimesOnly {
		r.rows.readDetails(row, &r.runs[len(r.runs)-1])
	}
}

// grow makes room for all that the query asks for and a little more, and then doubles.
// Runs are large, and append would copy them many times.
func (r *laneReader) grow() {
	asked := min(cmp.Or(r.query.PageSize, r.query.Newest), roomAhead)
	r.runs = slices.Grow(r.runs, max(len(r.runs), asked+asked/8))
}

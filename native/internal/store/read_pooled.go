package store

import (
	"cmp"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// readPooled gives the newest runs of all the lanes together.
func (r *laneReader) readPooled(conn *sqlite3.Conn, lanes []laneEnd) error {
	lanes, err := endsUntil(conn, lanes, until(r.query))
	if err != nil {
		return err
	}
	latest, err := findLatest(conn, lanes, r.query.Newest)
	if err != nil {
		return err
	}
	shares := make([]int, len(lanes))
	for _, start := range latest {
		shares[start.key]++
	}
	byRow, err := prepare(conn, "SELECT "+r.columns+" FROM runs WHERE id = ?")
	if err != nil {
		return err
	}
	defer byRow.Close()
	for i, end := range lanes {
		switch {
		case shares[i] == 0 && end.last < r.since:
			r.more = true
		case shares[i] <= 1 && end.beforeLast < r.since: // only its last run is wanted, which needs no second seek in the index
			r.more = r.more || end.beforeLast > -never
			err = byRow.eachRow(func(row *sqlite3.Stmt) { r.add(row, end.lane) }, end.lastRow)
		default:
			err = r.read(end.lane, shares[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// endsUntil gives the lanes as they ended at some time, without those that had not begun.
func endsUntil(conn *sqlite3.Conn, lanes []laneEnd, until float64) ([]laneEnd, error) {
	backwards, err := prepare(conn, "SELECT lane, started_at, id"+latestInLane)
	if err != nil {
		return nil, err
	}
	defer backwards.Close()
	ends := make([]laneEnd, 0, len(lanes))
	for _, end := range lanes {
		found := true
		if float64(end.last) > until {
			end, found, err = readLaneEnd(backwards, end.lane, until)
		}
		if err != nil {
			return nil, err
		}
		if found {
			ends = append(ends, end)
		}
	}
	return ends, nil
}

// keyedStart is a run's start and what to find it by: its row, or the index of its lane in a list.
type keyedStart struct {
	at  hostabi.Instant
	key int64
}

// findLatest reads only the index, and only for the lanes that ran late enough to matter.
func findLatest(conn *sqlite3.Conn, lanes []laneEnd, count int) ([]keyedStart, error) {
	const beforeTheLast = `SELECT started_at FROM runs WHERE lane = ? AND started_at > ? AND started_at <= ?
		ORDER BY started_at DESC LIMIT ? OFFSET 1`
	earlierStarts, err := prepare(conn, beforeTheLast)
	if err != nil {
		return nil, err
	}
	defer earlierStarts.Close()
	latest := latestStarts{limit: count, starts: make([]keyedStart, len(lanes)), floor: -never}
	for i, end := range lanes {
		latest.starts[i] = keyedStart{end.last, int64(i)}
	}
	latest.cut()
	// Going from the latest lane down raises the floor soonest.
	for _, last := range slices.Clone(latest.starts) {
		end := lanes[last.key]
		if end.beforeLast <= latest.floor {
			continue
		}
		add := func(row *sqlite3.Stmt) { latest.add(keyedStart{hostabi.Instant(row.ColumnFloat(0)), last.key}) }
		if err := earlierStarts.eachRow(add, end.lane, float64(latest.floor), float64(end.last), int64(count)); err != nil {
			return nil, err
		}
	}
	latest.cut()
	return latest.starts, nil
}

// latestStarts keeps the latest of the starts that it is given. None at or before its floor can improve on them.
type latestStarts struct {
	limit  int
	starts []keyedStart
	floor  hostabi.Instant
}

func (l *latestStarts) add(start keyedStart) {
	if start.at <= l.floor {
		return
	}
	l.starts = append(l.starts, start)
	if len(l.starts)/2 >= l.limit {
		l.cut()
	}
}

// cut sorts the starts, latest first, and drops those past the limit.
func (l *latestStarts) cut() {
	slices.SortFunc(l.starts, func(a, b keyedStart) int { return cmp.Compare(b.at, a.at) })
	if len(l.starts) >= l.limit {
		l.starts = l.starts[:l.limit]
		l.floor = l.starts[l.limit-1].at
	}
}

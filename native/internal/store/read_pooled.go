package store

import (
	"cmp"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// readPooled gives the newest runs of all the lanes together.
func (r *laneReader) readPooled(conn *sqlite3.Conn, lanes []hostabi.LaneSummary) error {
	latest, err := findLatest(conn, lanes, r.query.Newest)
	if err != nil {
		return err
	}
	shares := make([]int, len(lanes))
	for _, start := range latest {
		shares[start.lane]++
	}
	since := cmp.Or(r.query.Since, never)
	for i, lane := range lanes {
		if shares[i] == 0 && lane.LastStartedAt < since {
			r.more = true
			continue
		}
		if err := r.read(lane.Lane, shares[i], since); err != nil {
			return err
		}
	}
	return nil
}

// laneStart is a run's start and the place of its lane in a list.
type laneStart struct {
	at   hostabi.Instant
	lane int
}

// findLatest reads only the index, and only for the lanes that ran late enough to matter.
func findLatest(conn *sqlite3.Conn, lanes []hostabi.LaneSummary, count int) ([]laneStart, error) {
	const beforeTheLast = "SELECT started_at FROM runs WHERE lane = ? AND started_at > ? ORDER BY started_at DESC LIMIT ? OFFSET 1"
	earlierStarts, err := prepare(conn, beforeTheLast)
	if err != nil {
		return nil, err
	}
	defer earlierStarts.Close()
	latest := latestStarts{limit: count, floor: -never}
	for i, lane := range lanes {
		latest.add(laneStart{lane.LastStartedAt, i})
	}
	latest.cut()
	// Going from the latest lane down raises the floor soonest.
	for _, last := range slices.Clone(latest.starts) {
		if last.at <= latest.floor {
			break
		}
		add := func(row *sqlite3.Stmt) { latest.add(laneStart{hostabi.Instant(row.ColumnFloat(0)), last.lane}) }
		if err := earlierStarts.eachRow(add, lanes[last.lane].Lane, float64(latest.floor), int64(count)); err != nil {
			return nil, err
		}
	}
	latest.cut()
	return latest.starts, nil
}

// latestStarts keeps the latest of the starts that it is given. None at or before its floor can improve on them.
type latestStarts struct {
	limit  int
	starts []laneStart
	floor  hostabi.Instant
}

func (l *latestStarts) add(start laneStart) {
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
	slices.SortFunc(l.starts, func(a, b laneStart) int { return cmp.Compare(b.at, a.at) })
	if len(l.starts) >= l.limit {
		l.starts = l.starts[:l.limit]
		l.floor = l.starts[l.limit-1].at
	}
}

package store

import (
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runquery"
)

// Lanes are listed by a skip scan: one seek in the index for each lane, where DISTINCT would visit every run.
// Every store has that index, so this needs no write.

const (
	countLane = "SELECT count(*) FROM runs WHERE lane = ?"
	lastRow   = "SELECT max(id) FROM runs"

	// No UTF-8 text holds the byte 0xff, so the names with a prefix sort before the prefix followed by these.
	afterAllText = "\xff\xff\xff\xff"
	// A name followed by this is the first text that sorts after the name.
	nextText = "\x00"
)

// laneRange holds the names from its first up to, and not including, its end.
type laneRange struct{ first, end string }

const inLaneRange = "lane >= ? AND lane < ?"

func rangeOfLane(lane string) laneRange     { return laneRange{lane, lane + nextText} }
func rangeOfPrefix(prefix string) laneRange { return laneRange{prefix, prefix + afterAllText} }

var everyLane = rangeOfPrefix("")

// laneRanges covers the lanes that a query names, in order. It leaves Contains to the caller.
func laneRanges(query hostabi.RunsQuery) []laneRange {
	var ranges []laneRange
	switch {
	case query.Lanes != nil:
		selects := laneSelector(query)
		for _, lane := range distinct(*query.Lanes) {
			if selects(lane) {
				ranges = append(ranges, rangeOfLane(lane))
			}
		}
	case query.Lane != "" && query.Prefix == "":
		ranges = []laneRange{rangeOfLane(query.Lane)}
	case query.Lane == "" || strings.HasPrefix(query.Lane, query.Prefix):
		ranges = []laneRange{rangeOfPrefix(query.Prefix)}
	default:
		ranges = []laneRange{rangeOfLane(query.Lane), rangeOfPrefix(query.Prefix)}
		slices.SortFunc(ranges, func(a, b laneRange) int { return strings.Compare(a.first, b.first) })
	}
	if query.After != "" {
		for i := range ranges {
			ranges[i].first = max(ranges[i].first, query.After+nextText)
		}
	}
	return ranges
}

func laneSelector(query hostabi.RunsQuery) func(lane string) bool {
	query.Items = nil
	query.Batch = ""
	query.Until = 0
	selects := runquery.Selector(query)
	var probe hostabi.Run
	return func(lane string) bool {
		probe.Lane = lane
		return selects(&probe)
	}
}

// eachLaneUntil shows visit the selected lanes in order, until it says that it is done.
func eachLaneUntil(conn *sqlite3.Conn, query hostabi.RunsQuery, visit func(lane string) (done bool, err error)) error {
	firstLane, err := prepare(conn, "SELECT lane FROM runs WHERE "+inLaneRange+" ORDER BY lane LIMIT 1")
	if err != nil {
		return err
	}
	defer firstLane.Close()
	selects := laneSelector(query)
	for _, left := range laneRanges(query) {
		for left.first < left.end {
			var lane string
			var found bool
			err := firstLane.eachRow(func(row *sqlite3.Stmt) { lane, found = row.ColumnText(0), true }, left.first, left.end)
			if err != nil {
				return err
			}
			if !found {
				break
			}
			left.first = lane + nextText
			if !selects(lane) {
				continue
			}
			done, err := visit(lane)
			if done || err != nil {
				return err
			}
		}
	}
	return nil
}

// laneEnd is what the index says of a lane's last runs.
type laneEnd struct {
	lane    string
	last    hostabi.Instant
	lastRow int64
	// beforeLast is the start of the run before, or -never.
	beforeLast hostabi.Instant
	// runs is 0 until the lane is counted.
	runs int64
}

// listLanes gives the selected lanes in order.
func listLanes(conn *sqlite3.Conn, found layout, stamp storeStamp, query hostabi.RunsQuery) (lanes []laneEnd, err error) {
	ranges := laneRanges(query)
	if len(ranges) == 1 {
		lanes, err = lanesIn(conn, found, stamp, ranges[0])
	} else {
		lanes, err = scanLanes(conn, ranges...)
	}
	if query.Contains != "" {
		lanes = slices.DeleteFunc(slices.Clone(lanes), func(end laneEnd) bool { return !strings.Contains(end.lane, query.Contains) })
	}
	return lanes, err
}

// scanLanes goes backwards, so that the seek that finds a lane lands on its last run.
func scanLanes(conn *sqlite3.Conn, ranges ...laneRange) ([]laneEnd, error) {
	backwards, err := prepare(conn, "SELECT lane, started_at, id FROM runs WHERE lane < ? ORDER BY lane DESC, started_at DESC, id DESC")
	if err != nil {
		return nil, err
	}
	defer backwards.Close()
	var lanes []laneEnd
	for _, left := range slices.Backward(ranges) {
		for left.first < left.end {
			end, found, err := readLaneEnd(backwards, left.end)
			if err != nil {
				return nil, err
			}
			if !found || end.lane < left.first {
				break
			}
			lanes = append(lanes, end)
			left.end = end.lane
		}
	}
	slices.Reverse(lanes)
	return lanes, nil
}

// readLaneEnd takes the first two rows of a statement that goes backwards through the index.
func readLaneEnd(backwards statement, args ...any) (end laneEnd, found bool, err error) {
	err = backwards.eachRowUntil(func(row *sqlite3.Stmt) bool {
		start := hostabi.Instant(row.ColumnFloat(1))
		if !found {
			end = laneEnd{lane: row.ColumnText(0), last: start, lastRow: row.ColumnInt64(2), beforeLast: -never}
			found = true
			return false
		}
		if string(row.ColumnRawText(0)) == end.lane {
			end.beforeLast = start
		}
		return true
	}, args...)
	return end, found, err
}

func summarise(conn *sqlite3.Conn, ends []laneEnd, counted bool) ([]hostabi.LaneSummary, error) {
	if counted {
		ends = slices.Clone(ends) // the list may be shared
		if err := countRuns(conn, ends); err != nil {
			return nil, err
		}
	}
	lanes := slices.Grow([]hostabi.LaneSummary(nil), len(ends))
	for _, end := range ends {
		lane := hostabi.LaneSummary{Lane: end.lane, LastStartedAt: end.last}
		if counted {
			lane.Runs = int(end.runs)
		}
		lanes = append(lanes, lane)
	}
	return lanes, nil
}

// countRuns fills in the counts that are missing.
func countRuns(conn *sqlite3.Conn, lanes []laneEnd) error {
	count, err := prepare(conn, countLane)
	if err != nil {
		return err
	}
	defer count.Close()
	for i := range lanes {
		if lanes[i].runs > 0 {
			continue
		}
		if err := count.eachRow(func(row *sqlite3.Stmt) { lanes[i].runs = row.ColumnInt64(0) }, lanes[i].lane); err != nil {
			return err
		}
	}
	return nil
}

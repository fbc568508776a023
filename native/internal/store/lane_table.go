package store

import (
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// A large store keeps each lane's last runs and count in the table lane_ends. Triggers note in changed_lanes where it
// is out of date, whichever program writes. Readers look those lanes up afresh, and eta's next write mends them.

// largeStore is the number of rows ever stored from which the table is kept. Below it, the whole index is
// a few hundred pages, and every process would pay more to parse the triggers than a scan costs.
const largeStore = 100_000

// The triggers use no conflict clause: an old SQLite could not parse one, and a writer's own would override it.
const createLaneTable = `
DROP TRIGGER IF EXISTS lane_gained;
DROP TRIGGER IF EXISTS lane_lost;
DROP TRIGGER IF EXISTS lane_moved;
DROP TABLE IF EXISTS lane_ends;
DROP TABLE IF EXISTS changed_lanes;
CREATE TABLE lane_ends (lane TEXT PRIMARY KEY, last_start REAL, last_row INTEGER, start_before REAL, runs INTEGER) WITHOUT ROWID;
CREATE TABLE changed_lanes (lane TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER lane_gained AFTER INSERT ON runs WHEN NEW.lane NOT IN changed_lanes
  BEGIN INSERT INTO changed_lanes VALUES (NEW.lane); END;
CREATE TRIGGER lane_lost AFTER DELETE ON runs WHEN OLD.lane NOT IN changed_lanes
  BEGIN INSERT INTO changed_lanes VALUES (OLD.lane); END;
CREATE TRIGGER lane_moved AFTER UPDATE OF id, lane, started_at ON runs
  BEGIN INSERT INTO changed_lanes SELECT lane FROM (SELECT OLD.lane AS lane UNION SELECT NEW.lane) WHERE lane NOT IN changed_lanes; END;`

func (l layout) hasLaneTable() bool {
	return l.hasObjects("lane_ends", "changed_lanes", "lane_gained", "lane_lost", "lane_moved")
}

// updateLaneTable ends every write. It makes the table once the store is large.
func updateLaneTable(conn *sqlite3.Conn, found layout) error {
	if !found.hasLaneTable() {
		return addLaneTable(conn)
	}
	lanes, err := scanChangedLanes(conn, everyLane)
	if err != nil {
		return err
	}
	if err := conn.Exec("DELETE FROM lane_ends WHERE lane IN changed_lanes; DELETE FROM changed_lanes"); err != nil {
		return err
	}
	return insertLaneEnds(conn, lanes)
}

func addLaneTable(conn *sqlite3.Conn) error {
	rows, err := queryInt(conn, lastRow)
	if err != nil || rows < largeStore {
		return err
	}
	lanes, err := scanLanes(conn, everyLane)
	if err != nil {
		return err
	}
	if err := conn.Exec(createLaneTable); err != nil {
		return err
	}
	return insertLaneEnds(conn, lanes)
}

func insertLaneEnds(conn *sqlite3.Conn, lanes []laneEnd) error {
	if err := countRuns(conn, lanes); err != nil {
		return err
	}
	return executeEach(conn, "INSERT INTO lane_ends VALUES (?, ?, ?, ?, ?)", len(lanes), func(i int) []any {
		end := lanes[i]
		return []any{end.lane, float64(end.last), end.lastRow, float64(end.beforeLast), end.runs}
	})
}

func scanChangedLanes(conn *sqlite3.Conn, names laneRange) ([]laneEnd, error) {
	var changed []laneRange
	err := eachRow(conn, "SELECT lane FROM changed_lanes WHERE "+inLaneRange+" ORDER BY lane", func(row *sqlite3.Stmt) {
		changed = append(changed, rangeOfLane(row.ColumnText(0)))
	}, names.first, names.end)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	return scanLanes(conn, changed...)
}

func readLaneTable(conn *sqlite3.Conn, names laneRange) ([]laneEnd, error) {
	changed, err := scanChangedLanes(conn, names)
	if err != nil {
		return nil, err
	}
	count, err := queryInt(conn, "SELECT count(*) FROM lane_ends WHERE "+inLaneRange, names.first, names.end)
	if err != nil {
		return nil, err
	}
	lanes := make([]laneEnd, 0, int(count)+len(changed))
	const current = "SELECT lane, last_start, last_row, start_before, runs FROM lane_ends WHERE " + inLaneRange +
		" AND lane NOT IN changed_lanes ORDER BY lane"
	err = eachRow(conn, current, func(row *sqlite3.Stmt) {
		lanes = append(lanes, laneEnd{
			lane:       row.ColumnText(0),
			last:       hostabi.Instant(row.ColumnFloat(1)),
			lastRow:    row.ColumnInt64(2),
			beforeLast: hostabi.Instant(row.ColumnFloat(3)),
			runs:       row.ColumnInt64(4),
		})
	}, names.first, names.end)
	if len(changed) > 0 {
		lanes = append(lanes, changed...)
		slices.SortFunc(lanes, func(a, b laneEnd) int { return strings.Compare(a.lane, b.lane) })
	}
	return lanes, err
}

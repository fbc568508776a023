package store

import (
	"fmt"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// lanesContaining steps through the index from one lane to the next, where DISTINCT would visit every run.
const lanesContaining = `WITH RECURSIVE lanes(name) AS (
	SELECT min(lane) FROM runs
	UNION ALL SELECT (SELECT min(lane) FROM runs WHERE lane > name) FROM lanes WHERE name IS NOT NULL
) SELECT name FROM lanes WHERE instr(name, ?) > 0`

// Runs reads the selected runs, by lane and then by start.
func (s Store) Runs(query hostabi.RunsQuery) (hostabi.Runs, error) {
	pending := s.pendingFor(query)
	runs := hostabi.Runs{}
	err := s.read(func(conn *sqlite3.Conn, found layout) (err error) {
		if query.Items != nil {
			runs, err = readItems(conn, found, query)
			return err
		}
		inLanes, args := laneFilter(query)
		if query.Contains != "" {
			inLanes += " AND lane IN (" + lanesContaining + ")"
			args = append(args, query.Contains)
		}
		sql := "SELECT " + runColumns(found) + " FROM runs WHERE " + inLanes + " ORDER BY lane, started_at, id"
		var reader runReader
		return eachRow(conn, sql, func(row *sqlite3.Stmt) { runs = append(runs, reader.read(row)) }, args...)
	})
	if err != nil {
		return nil, err
	}
	return withPending(runs, pending), nil
}

func (s Store) appendNow(run hostabi.Run, keep int, now hostabi.Instant) error {
	return s.write(func(conn *sqlite3.Conn) error {
		if err := insert(conn, run); err != nil {
			return err
		}
		return trim(conn, run.Lane, keep, now)
	})
}

func insert(conn *sqlite3.Conn, run hostabi.Run) error {
	if err := execute(conn, insertRun+" ON CONFLICT DO NOTHING", insertArgs(&run)...); err != nil {
		return err
	}
	if run.Source == trackerSource && conn.Changes() > 0 {
		return replaceTranscribed(conn, run, conn.LastInsertRowID())
	}
	return nil
}

func trim(conn *sqlite3.Conn, lane string, keep int, now hostabi.Instant) error {
	// Ties break as they do in an import, so that both keep the same runs.
	order := "started_at DESC, duration_s DESC, ok DESC, run_id DESC, id DESC"
	// A start after now shows that the clock has stepped back. Runs stored since then are the latest,
	// whatever their dates say.
	err := eachRow(conn, "SELECT max(id) FROM runs WHERE lane = ? AND started_at > ? HAVING count(*) > 0", func(row *sqlite3.Stmt) {
		order = fmt.Sprintf("id > %d DESC, %s", row.ColumnInt64(0), order)
	}, lane, float64(now))
	if err != nil {
		return err
	}
	var remove []int64
	policy := retention{keep: keep}
	err = eachRow(conn, "SELECT id, batch FROM runs WHERE lane = ? ORDER BY "+order, func(row *sqlite3.Stmt) {
		if !policy.keeps(row.ColumnText(1)) {
			remove = append(remove, row.ColumnInt64(0))
		}
	}, lane)
	if err != nil {
		return err
	}
	return deleteRows(conn, remove)
}

func deleteRows(conn *sqlite3.Conn, rows []int64) error {
	return executeEach(conn, "DELETE FROM runs WHERE id = ?", len(rows), func(i int) []any { return []any{rows[i]} })
}

// Retract removes the run that has an ID in a lane.
func (s Store) Retract(lane, id string) error {
	if id == "" || s.blank() {
		return nil
	}
	return s.write(func(conn *sqlite3.Conn) error {
		return execute(conn, "DELETE FROM runs WHERE lane = ? AND run_id = ?", lane, id)
	})
}

// Forget removes a lane's runs and counts them.
func (s Store) Forget(lane string) (int, error) {
	if s.blank() {
		return 0, nil
	}
	var removed int
	err := s.write(func(conn *sqlite3.Conn) error {
		err := execute(conn, "DELETE FROM runs WHERE lane = ?", lane)
		removed = int(conn.Changes())
		return err
	})
	if err != nil {
		return 0, err
	}
	return removed, nil
}

// ClearGuesses forgets what the selected runs were guessed to take, and counts those that had a guess.
func (s Store) ClearGuesses(query hostabi.RunsQuery) (int, error) {
	if s.blank() {
		return 0, nil
	}
	var cleared int
	err := s.write(func(conn *sqlite3.Conn) error {
		inLanes, args := laneFilter(query)
		err := execute(conn, "UPDATE runs SET guess_s = NULL WHERE guess_s IS NOT NULL AND "+inLanes, args...)
		cleared = int(conn.Changes())
		return err
	})
	if err != nil {
		return 0, err
	}
	return cleared, nil
}

// laneFilter gives a condition and its arguments.
func laneFilter(query hostabi.RunsQuery) (string, []any) {
	// No UTF-8 text holds the byte 0xff, so this range is exactly the names with the prefix.
	const hasPrefix = "lane >= ? AND lane < ?"
	switch {
	case query.Lane != "" && query.Prefix != "":
		return "(lane = ? OR " + hasPrefix + ")", []any{query.Lane, query.Prefix, query.Prefix + "\xff"}
	case query.Lane != "":
		return "lane = ?", []any{query.Lane}
	case query.Prefix != "":
		return hasPrefix, []any{query.Prefix, query.Prefix + "\xff"}
	}
	return "TRUE", nil
}

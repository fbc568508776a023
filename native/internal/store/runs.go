package store

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

const insertRun = `INSERT INTO runs (lane, started_at, duration_s, ok, source, guess_s, run_id)
VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, ''))`

// Runs reads the selected runs, by lane and then by start.
func (s Store) Runs(query hostabi.RunsQuery) (hostabi.Runs, error) {
	runs := hostabi.Runs{}
	err := s.read(func(conn *sqlite3.Conn, found layout) error {
		columns := "lane, started_at, duration_s, ok, source, guess_s, run_id"
		if !found.has("guess_s", "run_id") {
			columns = "lane, started_at, duration_s, ok, source, NULL, NULL"
		}
		filter, args := laneFilter(query)
		var run hostabi.Run
		return eachRow(conn, "SELECT "+columns+" FROM runs "+filter+" ORDER BY lane, started_at, id", func(row *sqlite3.Stmt) {
			run = hostabi.Run{
				Lane:            sharedText(row, 0, run.Lane),
				StartedAt:       hostabi.Instant(row.ColumnFloat(1)),
				DurationSeconds: row.ColumnFloat(2),
				Success:         row.ColumnBool(3),
				Source:          sharedText(row, 4, run.Source),
				GuessSeconds:    row.ColumnFloat(5),
				ID:              row.ColumnText(6),
			}
			runs = append(runs, run)
		}, args...)
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// Append stores a run, unless its lane has that ID, and trims the lane to its keep latest runs.
func (s Store) Append(run hostabi.Run, keep int, now hostabi.Instant) error {
	if err := checkStorable(&run); err != nil {
		return err
	}
	return s.write(func(conn *sqlite3.Conn) error {
		if err := execute(conn, insertRun+" ON CONFLICT DO NOTHING", insertArgs(&run)...); err != nil {
			return err
		}
		return trim(conn, run.Lane, keep, now)
	})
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
	return execute(conn, "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE lane = ? ORDER BY "+order+" LIMIT -1 OFFSET ?)", lane, int64(keep))
}

// Forget removes a lane's runs and counts them.
func (s Store) Forget(lane string) (int, error) {
	if s.missing() {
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
	if s.missing() {
		return 0, nil
	}
	var cleared int
	err := s.write(func(conn *sqlite3.Conn) error {
		filter, args := laneFilter(query)
		err := execute(conn, "UPDATE runs SET guess_s = NULL WHERE guess_s IS NOT NULL AND id IN (SELECT id FROM runs "+filter+")", args...)
		cleared = int(conn.Changes())
		return err
	})
	if err != nil {
		return 0, err
	}
	return cleared, nil
}

func laneFilter(query hostabi.RunsQuery) (string, []any) {
	// No UTF-8 text holds the byte 0xff, so this range is exactly the names with the prefix.
	const hasPrefix = "lane >= ? AND lane < ?"
	switch {
	case query.Lane != "" && query.Prefix != "":
		return "WHERE lane = ? OR " + hasPrefix, []any{query.Lane, query.Prefix, query.Prefix + "\xff"}
	case query.Lane != "":
		return "WHERE lane = ?", []any{query.Lane}
	case query.Prefix != "":
		return "WHERE " + hasPrefix, []any{query.Prefix, query.Prefix + "\xff"}
	}
	return "", nil
}

// sharedText reuses the previous row's string when the column has not changed.
func sharedText(row *sqlite3.Stmt, column int, previous string) string {
	if text := row.ColumnRawText(column); string(text) != previous {
		return string(text)
	}
	return previous
}

func insertArgs(run *hostabi.Run) []any {
	return []any{run.Lane, float64(run.StartedAt), run.DurationSeconds, run.Success, cmp.Or(run.Source, "manual"), run.GuessSeconds, run.ID}
}

// checkStorable refuses numbers that could not be read back as JSON.
func checkStorable(run *hostabi.Run) error {
	fields := [...]string{"started_at", "duration_seconds", "guess_seconds"}
	for i, value := range [...]float64{float64(run.StartedAt), run.DurationSeconds, run.GuessSeconds} {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s of a run in lane %q must be a finite number, not %v", fields[i], run.Lane, value)
		}
	}
	return nil
}

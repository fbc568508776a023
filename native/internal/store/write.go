package store

import (
	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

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
		for _, lanes := range laneRanges(query) {
			err := execute(conn, "UPDATE runs SET guess_s = NULL WHERE guess_s IS NOT NULL AND "+inLaneRange, lanes.first, lanes.end)
			if err != nil {
				return err
			}
			cleared += int(conn.Changes())
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return cleared, nil
}

package store

import (
	"fmt"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// Ties break as they do in an import, so that both keep the same runs.
const (
	latestRowsFirst   = "started_at DESC, duration_s DESC, ok DESC, run_id DESC, id DESC"
	earliestRowsFirst = "started_at, duration_s, ok, run_id, id"
)

// trim removes the runs of a lane that [retention] does not keep. Asking it about every run is slow in a
// long lane, so the usual cases are settled first: nothing is over, or nothing that is over is in doubt.
func trim(conn *sqlite3.Conn, lane string, keep int, now hostabi.Instant) error {
	total, err := queryInt(conn, countLane, lane)
	if err != nil || total <= int64(keep) {
		return err
	}
	// A start after now shows that the clock has stepped back. Runs stored since then are the latest,
	// whatever their dates say.
	lastBeforeStep, err := queryInt(conn, "SELECT max(id) FROM runs WHERE lane = ? AND started_at > ?", lane, float64(now))
	if err != nil {
		return err
	}
	if lastBeforeStep != 0 {
		return trimInOrder(conn, lane, keep, fmt.Sprintf("id > %d DESC, %s", lastBeforeStep, latestRowsFirst))
	}
	excess := total - int64(keep)
	unbatched, err := earliestUnbatched(conn, lane, excess)
	if err != nil {
		return err
	}
	if int64(len(unbatched)) == excess {
		return deleteRows(conn, unbatched)
	}
	if total <= maxBatchedRuns {
		whole, err := keptForTheirBatches(conn, lane, excess)
		if whole || err != nil {
			return err
		}
	}
	return trimInOrder(conn, lane, keep, latestRowsFirst)
}

// earliestUnbatched gives the rows of a lane's earliest runs, up to a limit or to the first that has a batch.
func earliestUnbatched(conn *sqlite3.Conn, lane string, limit int64) (rows []int64, err error) {
	const sql = "SELECT id, batch FROM runs WHERE lane = ? ORDER BY " + earliestRowsFirst + " LIMIT ?"
	err = eachRowUntil(conn, sql, func(row *sqlite3.Stmt) bool {
		if len(row.ColumnRawText(1)) > 0 {
			return true
		}
		rows = append(rows, row.ColumnInt64(0))
		return false
	}, lane, limit)
	return rows, err
}

// keptForTheirBatches reports that a lane has few enough batches to keep them all, and that its earliest runs are in them.
func keptForTheirBatches(conn *sqlite3.Conn, lane string, earliest int64) (bool, error) {
	const sql = `SELECT DISTINCT batch FROM runs WHERE lane = ?1 AND (batch IS NOT NULL
		OR started_at <= (SELECT started_at FROM runs WHERE lane = ?1 ORDER BY started_at LIMIT 1 OFFSET ?2))`
	kept := true
	batches := 0
	err := eachRowUntil(conn, sql, func(row *sqlite3.Stmt) bool {
		batches++
		kept = batches <= wholeBatches && len(row.ColumnRawText(0)) > 0
		return !kept
	}, lane, earliest-1)
	return kept, err
}

func trimInOrder(conn *sqlite3.Conn, lane string, keep int, latestFirst string) error {
	var remove []int64
	policy := retention{keep: keep}
	err := eachRow(conn, "SELECT id, batch FROM runs WHERE lane = ? ORDER BY "+latestFirst, func(row *sqlite3.Stmt) {
		if !policy.keeps(row.ColumnText(1)) {
			remove = append(remove, row.ColumnInt64(0))
		}
	}, lane)
	if err != nil {
		return err
	}
	return deleteRows(conn, remove)
}

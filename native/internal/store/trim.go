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
// long lane, so three usual cases are settled from the indexes first: the lane is within its limit, the runs
// past the limit have no batch, or they are in batches that stay whole.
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
		kept, err := keepsAll(conn, lane, total, int64(keep))
		if kept || err != nil {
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

// keepsAll reports that each of a lane's runs is in one of a few batches, or has none and is among the latest.
func keepsAll(conn *sqlite3.Conn, lane string, total, keep int64) (bool, error) {
	batched, err := countFirstBatches(conn, lane)
	if err != nil || total-batched > keep {
		return false, err
	}
	const sql = "SELECT count(*) FROM (SELECT batch FROM runs WHERE lane = ? ORDER BY " + latestRowsFirst + " LIMIT ?) WHERE batch IS NULL"
	unbatched, err := queryInt(conn, sql, lane, keep)
	return batched+unbatched == total, err
}

// countFirstBatches counts the runs of as many of a lane's batches as stay whole. It steps from the end
// of each batch to the next run, so it misses a batch that lies within another.
func countFirstBatches(conn *sqlite3.Conn, lane string) (int64, error) {
	const nextBatch = `SELECT count(*), max(started_at) FROM runs WHERE lane = ?1 AND batch != '' AND batch =
		(SELECT batch FROM runs WHERE lane = ?1 AND started_at > ?2 ORDER BY started_at LIMIT 1)`
	var total int64
	after := float64(-never)
	for range wholeBatches {
		err := eachRow(conn, nextBatch, func(row *sqlite3.Stmt) {
			if count := row.ColumnInt64(0); count > 0 {
				total += count
				after = row.ColumnFloat(1)
			}
		}, lane, after)
		if err != nil {
			return 0, err
		}
	}
	return total, nil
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

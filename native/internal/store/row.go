package store

import (
	"cmp"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

const insertRun = `INSERT INTO runs (lane, started_at, duration_s, ok, source, guess_s, run_id, item, batch, tags)
VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''))`

func insertArgs(run *hostabi.Run) []any {
	return []any{
		run.Lane, float64(run.StartedAt), run.DurationSeconds, run.Success, cmp.Or(run.Source, "manual"),
		run.GuessSeconds, run.ID, run.Item, run.Batch, run.Tags.String(),
	}
}

const (
	timeColumns   = "started_at, duration_s, ok"
	allRunColumns = timeColumns + ", source, guess_s, run_id, item, batch, tags, lane, id"
)

// The places in allRunColumns.
const (
	startColumn = iota
	durationColumn
	okColumn
	sourceColumn
	guessColumn
	idColumn
	itemColumn
	batchColumn
	tagsColumn
	laneColumn
	rowColumn
)

// storedRun is a run and its row.
type storedRun struct {
	hostabi.Run
	row int64
}

// runColumns selects NULL for a column that the file lacks, because reading never migrates it.
func runColumns(found layout) string {
	columns := strings.Split(allRunColumns, ", ")
	for i, name := range columns {
		if !found.has(name) {
			columns[i] = "NULL"
		}
	}
	return strings.Join(columns, ", ")
}

// runReader reads rows of runColumns, and shares the text that they repeat.
type runReader struct {
	last hostabi.Run
	tags tagsReader
}

func (r *runReader) read(row *sqlite3.Stmt) storedRun {
	run := readTimes(row, sharedText(row, laneColumn, r.last.Lane))
	r.readDetails(row, &run)
	return storedRun{run, row.ColumnInt64(rowColumn)}
}

func readTimes(row *sqlite3.Stmt, lane string) hostabi.Run {
	return hostabi.Run{
		Lane:            lane,
		StartedAt:       hostabi.Instant(row.ColumnFloat(startColumn)),
		DurationSeconds: row.ColumnFloat(durationColumn),
		Success:         row.ColumnBool(okColumn),
	}
}

func (r *runReader) readDetails(row *sqlite3.Stmt, run *hostabi.Run) {
	run.Source = sharedText(row, sourceColumn, r.last.Source)
	run.GuessSeconds = row.ColumnFloat(guessColumn)
	run.ID = row.ColumnText(idColumn)
	run.Item = sharedText(row, itemColumn, r.last.Item)
	run.Batch = sharedText(row, batchColumn, r.last.Batch)
	run.Tags = r.tags.read(row.ColumnRawText(tagsColumn))
	r.last = *run
}

// sharedText reuses the previous row's string when the column has not changed.
func sharedText(row *sqlite3.Stmt, column int, previous string) string {
	if text := row.ColumnRawText(column); string(text) != previous {
		return string(text)
	}
	return previous
}

// tagsReader parses each distinct text once.
type tagsReader struct{ parsed map[string]hostabi.Tags }

func (r *tagsReader) read(text []byte) hostabi.Tags {
	tags, known := r.parsed[string(text)]
	if known || len(text) == 0 {
		return tags
	}
	_ = tags.UnmarshalJSON(text) // a cell that was edited into something else costs its tags, not the history
	if r.parsed == nil {
		r.parsed = map[string]hostabi.Tags{}
	}
	r.parsed[string(text)] = tags
	return tags
}

// readStored gives the runs that meet a condition, by start. Call it in a write, which has every column.
func readStored(conn *sqlite3.Conn, condition string, args ...any) ([]storedRun, error) {
	var runs []storedRun
	var reader runReader
	sql := "SELECT " + allRunColumns + " FROM runs WHERE " + condition + " ORDER BY started_at, id"
	err := eachRow(conn, sql, func(row *sqlite3.Stmt) {
		runs = append(runs, reader.read(row))
	}, args...)
	return runs, err
}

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

const allRunColumns = "id, lane, started_at, duration_s, ok, source, guess_s, run_id, item, batch, tags"

// The places in allRunColumns.
const (
	rowColumn = iota
	laneColumn
	startColumn
	durationColumn
	okColumn
	sourceColumn
	guessColumn
	idColumn
	itemColumn
	batchColumn
	tagsColumn
)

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

func (r *runReader) read(row *sqlite3.Stmt) hostabi.Run {
	r.last = hostabi.Run{
		Lane:            sharedText(row, laneColumn, r.last.Lane),
		StartedAt:       hostabi.Instant(row.ColumnFloat(startColumn)),
		DurationSeconds: row.ColumnFloat(durationColumn),
		Success:         row.ColumnBool(okColumn),
		Source:          sharedText(row, sourceColumn, r.last.Source),
		GuessSeconds:    row.ColumnFloat(guessColumn),
		ID:              row.ColumnText(idColumn),
		Item:            sharedText(row, itemColumn, r.last.Item),
		Batch:           sharedText(row, batchColumn, r.last.Batch),
		Tags:            r.tags.read(row.ColumnRawText(tagsColumn)),
	}
	return r.last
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

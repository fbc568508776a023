package formats

import (
	"strings"

	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/internal/runcsv"
)

// etaExport reads what eta export writes.
func etaExport(l *record.Layout) *record.Tool {
	if !l.Has("lane", "startedat", "durationseconds", "success", "guessseconds", "id", "source") {
		return nil
	}
	return &record.Tool{
		Name: "eta export",
		Columns: record.ColumnKeys{
			record.Lane:     "lane",
			record.Start:    "startedat",
			record.Duration: "durationseconds",
			record.Outcome:  "success",
			record.Guess:    "guessseconds",
		},
		Refine: refineEta,
		IsEta:  true,
	}
}

func refineEta(r record.Record, e *record.Entry) {
	e.Lane = strings.TrimSpace(r.Cell(r.Column[record.Lane]))
	e.ID = strings.Clone(r.Named("id"))
	e.Source = r.Named("source")
	if r.Guarded {
		e.Lane = runcsv.Unguard(e.Lane)
		e.ID = runcsv.Unguard(e.ID)
		e.Source = runcsv.Unguard(e.Source)
	}
}

package formats

import (
	"cmp"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// nextflow reads a trace file.
func nextflow(l *record.Layout) *record.Tool {
	if !isNextflow(l) {
		return nil
	}
	length := "duration realtime" // duration counts from submit, realtime from start
	if l.Has("start") {
		length = "realtime duration"
	}
	return &record.Tool{
		Name: "Nextflow trace",
		Columns: record.ColumnKeys{
			record.Lane:     "process name",
			record.Start:    "start submit",
			record.End:      "complete",
			record.Duration: length,
			record.Outcome:  "status exit",
		},
		Unit:        0.001,
		Refine:      refineNextflow,
		Tags:        nextflowTags,
		BatchPrefix: "trace-",
		UsesPoint:   true,
	}
}

// isNextflow allows for any choice of trace.fields that keeps a sign of Nextflow.
func isNextflow(l *record.Layout) bool {
	named := l.Has("name") || l.Has("process")
	return l.Has("taskid", "hash") || l.Has("taskid", "realtime") || l.Has("hash", "nativeid") ||
		l.Has("realtime") && (l.Has("hash") || l.Has("nativeid") || named && (l.Has("submit") || l.Has("complete"))) ||
		named && l.Has("hash", "submit", "duration")
}

func refineNextflow(r record.Record, e *record.Entry) {
	e.Item = r.Named("name")
	e.Job = e.Item
	if hash := parse.Trim(r.Named("hash")); hash != "" && !parse.IsMissing(hash) { // a resumed pipeline numbers its tasks anew
		e.Identity = "nextflow-" + hash
	}
	e.Reused = strings.EqualFold(parse.Trim(r.Named("status")), "cached")
	if i := r.Column[record.Lane]; i >= 0 && r.Keys[i] == "name" {
		e.Lane = processOf(e.Lane)
	}
}

// processOf takes the tag off a task's name, such as "ALIGN (sample 1)".
func processOf(task string) string {
	process, _, _ := strings.Cut(task, "(")
	return parse.Trim(process)
}

func nextflowTags(r record.Record) []record.Tag {
	process := processOf(r.Named("name"))
	return []record.Tag{{Key: "process", Value: parse.Trim(cmp.Or(r.Named("process"), process))}}
}

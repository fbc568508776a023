package formats

import (
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/secrets"
)

// JoblogFormat is the name of the format whose Seq column gives the order of starting.
const JoblogFormat = "GNU parallel joblog"

// parallelJoblog reads GNU parallel's --joblog.
func parallelJoblog(l *record.Layout) *record.Tool {
	if !l.Has("seq", "starttime", "jobruntime", "exitval") {
		return nil
	}
	return &record.Tool{
		Name: JoblogFormat,
		Columns: record.ColumnKeys{
			record.Start:    "starttime",
			record.Duration: "jobruntime",
			record.Outcome:  "exitval",
		},
		Unit:        1,
		Refine:      refineJoblog,
		BatchPrefix: "joblog-",
		UsesPoint:   true,
		RaggedRows:  true,
	}
}

func refineJoblog(r record.Record, e *record.Entry) {
	if i, ok := r.Index["command"]; ok && i < len(r.Cells) {
		command := r.Cells[i]
		if i == len(r.Names)-1 { // a tab in the command splits it
			command = strings.Join(r.Cells[i:], " ")
		}
		e.Item = secrets.Hide(parse.Trim(command))
	}
	if signal := parse.WholeNumber(r.Named("signal")); signal != "" && signal != "0" && r.Column[record.Outcome] >= 0 {
		e.Outcome = outcome.Failed
	}
	if parse.WholeNumber(r.Named("exitval")) == "-2" { // parallel's skip()
		e.Outcome = outcome.NeverRan
	}
	e.Job = parse.WholeNumber(r.Named("seq"))
	e.Identity = "joblog-" + request.Digest(e.Job+" "+e.Item)
	if strings.Contains(e.Start, ".") && !strings.Contains(e.Duration, ".") { // parallel never groups thousands
		e.Duration = strings.Replace(e.Duration, ",", ".", 1)
	}
}

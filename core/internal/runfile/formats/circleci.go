package formats

import (
	"cmp"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// circleCI reads the builds of CircleCI's API v1.1.
func circleCI(l *record.Layout) *record.Tool {
	if !l.Has("buildnum", "starttime", "outcome") {
		return nil
	}
	return &record.Tool{
		Name: "CircleCI builds",
		Columns: record.ColumnKeys{
			record.Lane:     "jobname",
			record.Start:    "starttime",
			record.End:      "stoptime",
			record.Duration: "buildtimemillis",
			record.Outcome:  "outcome",
			record.State:    "lifecycle status",
		},
		Unit:   0.001,
		Refine: refineCircleCI,
		Tags:   circleCITags,
	}
}

func refineCircleCI(r record.Record, e *record.Entry) {
	e.Item = cmp.Or(r.Named("jobname"), r.Nested("workflows.job_name"))
	e.Lane = cmp.Or(e.Lane, e.Item)
	e.Batch = r.Nested("workflows.workflow_id")
	if e.Outcome == outcome.NoOutcome && outcome.OfWord(r.Value(record.State)) == outcome.NeverRan {
		e.Outcome = outcome.NeverRan
	}
}

func circleCITags(r record.Record) []record.Tag {
	return []record.Tag{{Key: "branch", Value: parse.Trim(r.Named("branch"))}}
}

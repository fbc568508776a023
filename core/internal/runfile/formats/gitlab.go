package formats

import (
	"cmp"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// gitLabJobs reads jobs from the REST API.
func gitLabJobs(l *record.Layout) *record.Tool {
	marked := l.Has("allowfailure") || l.Has("weburl") || l.Has("queuedduration") || l.Has("pipeline", "id")
	if !marked || !l.Has("name", "stage", "status", "startedat") {
		return nil
	}
	return &record.Tool{
		Name: "GitLab jobs",
		Columns: record.ColumnKeys{
			record.Lane:     "name",
			record.Start:    "startedat",
			record.End:      "finishedat",
			record.Duration: "duration",
			record.Outcome:  "status",
		},
		Unit:   1,
		Refine: refineGitLabJob,
		Tags:   gitLabTags,
	}
}

// gitLabPipelines reads one pipeline's details, or their list, which has only the times of creation and last change.
func gitLabPipelines(l *record.Layout) *record.Tool {
	if !l.Has("id", "sha", "ref", "status", "weburl", "createdat", "updatedat") {
		return nil
	}
	return &record.Tool{
		Name: "GitLab pipelines",
		Columns: record.ColumnKeys{
			record.Lane:     "name",
			record.Start:    "startedat createdat",
			record.End:      "finishedat updatedat",
			record.Duration: "duration",
			record.Outcome:  "status",
		},
		Unit:   1,
		Refine: refineGitLabPipeline,
		Tags:   gitLabTags,
	}
}

func refineGitLab(r record.Record, e *record.Entry) {
	if e.Outcome == outcome.Queued {
		e.Start = cmp.Or(e.Start, r.Named("createdat"))
	}
}

func refineGitLabPipeline(r record.Record, e *record.Entry) {
	refineGitLab(r, e)
	if r.HoldsWait() {
		e.Note = "a list of pipelines is timed from creation to the last change, so it holds waits and later retries; their jobs do not"
	}
}

func refineGitLabJob(r record.Record, e *record.Entry) {
	refineGitLab(r, e)
	e.Item = r.Named("name")
	e.Job = e.Item
	e.Batch = parse.WholeNumber(cmp.Or(r.Nested("pipeline.id"), r.Named("pipelineid")))
	if id := parse.WholeNumber(r.Named("id")); id != "" {
		e.Identity = "gitlab-" + id
	}
	if r.Named("status") == "created" && r.Nested("pipeline.status") == "manual" { // it waits for a person
		e.Outcome = outcome.NeverRan
	}
}

func gitLabTags(r record.Record) []record.Tag {
	return []record.Tag{{Key: "branch", Value: parse.Trim(r.Named("ref"))}, {Key: "stage", Value: parse.Trim(r.Named("stage"))}}
}

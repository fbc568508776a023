package formats

import (
	"cmp"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

const gitHubRunsFormat = "GitHub Actions runs"

// gitHubRuns reads workflow runs from gh run list and from the REST API.
func gitHubRuns(l *record.Layout) *record.Tool {
	marked := l.Has("databaseid") || l.Has("runstartedat") || l.Has("workflowname", "updatedat") ||
		l.Has("conclusion", "updatedat") || l.Has("conclusion", "createdat")
	if !marked || hasLength(l) {
		return nil
	}
	return &record.Tool{
		Name: gitHubRunsFormat,
		Columns: record.ColumnKeys{
			record.Lane:    "workflowname name",
			record.Start:   "runstartedat startedat createdat",
			record.End:     "updatedat",
			record.Outcome: "conclusion",
			record.State:   "status",
		},
		Refine:      refineGitHub,
		Tags:        gitHubTags,
		Advice:      "export them with gh run list --json databaseId,attempt,workflowName,status,conclusion,createdAt,startedAt,updatedAt",
		Longest:     35 * parse.Day,
		TooLongNote: "GitHub moves a run's end time when it cleans up, often 400 days later; such runs were set aside",
	}
}

// gitHubJobs reads jobs from the REST API, which name their run, and from gh run view, whose URLs do.
func gitHubJobs(l *record.Layout) *record.Tool {
	marked := l.Has("runid") || l.Has("databaseid")
	if !marked || !l.Has("name", "conclusion", "startedat", "completedat") {
		return nil
	}
	return &record.Tool{
		Name: "GitHub Actions jobs",
		Columns: record.ColumnKeys{
			record.Lane:    "name",
			record.Start:   "startedat",
			record.End:     "completedat",
			record.Outcome: "conclusion",
			record.State:   "status",
		},
		Refine: refineGitHubJob,
		Tags:   gitHubTags,
	}
}

func refineGitHub(r record.Record, e *record.Entry) {
	created := r.Named("createdat")
	attempt := parse.WholeNumber(cmp.Or(r.Named("attempt"), r.Named("runattempt")))
	ownStart := e.Start != "" && r.Keys[r.Column[record.Start]] != "createdat"
	if !ownStart && attempt != "" && attempt != "1" && e.Outcome.Finished() {
		e.Outcome = outcome.UntimedRerun
	}
	e.Start = cmp.Or(e.Start, created)
	if attempt == "" && e.Start == created {
		attempt = "1"
	}
	id := r.Named("databaseid")
	if r.Has("runstartedat") {
		id = cmp.Or(id, r.Named("id"))
	}
	if id != "" && attempt != "" {
		e.ID = "github-" + parse.WholeNumber(id) + "-" + attempt
	}
}

func refineGitHubJob(r record.Record, e *record.Entry) {
	e.Item = r.Named("name")
	_, path, _ := strings.Cut(r.Named("url"), "/actions/runs/")
	inURL, _ := parse.Span(path, parse.Digits)
	e.Batch = parse.WholeNumber(cmp.Or(r.Named("runid"), inURL, r.Parent.Named("databaseId")))
	// A re-run lists the jobs that it kept under new ids, but with their times and runners.
	if who := cmp.Or(r.Named("runnername"), r.Named("id"), r.Named("databaseid")); who != "" {
		e.KeyInFile = strings.Join([]string{e.Batch, e.Item, e.Start, who}, " ")
	}
	attempt := parse.WholeNumber(cmp.Or(r.Named("runattempt"), r.Parent.Named("attempt")))
	if e.Batch != "" && attempt != "" && attempt != "1" {
		e.Batch += "-" + attempt
	}
}

func gitHubTags(r record.Record) []record.Tag {
	return []record.Tag{
		{Key: "event", Value: parse.Trim(cmp.Or(r.Named("event"), r.Parent.Named("event")))},
		{Key: "branch", Value: parse.Trim(cmp.Or(r.Named("headbranch"), r.Parent.Named("headBranch")))},
	}
}

package runfile

import (
	"cmp"
	"strings"
)

const gitHubRunsFormat = "GitHub Actions runs"

func isGitHub(l *layout) bool {
	marked := l.has("databaseid") || l.has("runstartedat") || l.has("workflowname", "updatedat") ||
		l.has("conclusion", "updatedat") || l.has("conclusion", "createdat")
	return marked && !hasLength(l)
}

// isGitHubJob is true of a job from REST, which names its run, and of one from gh run view, whose URL does.
func isGitHubJob(l *layout) bool {
	return l.has("name", "conclusion", "startedat", "completedat") && (l.has("runid") || l.has("databaseid"))
}

func gitHubRuns() tool {
	return tool{name: gitHubRunsFormat, longest: 35 * day, refine: refineGitHub, tags: gitHubTags,
		names: [roleCount]string{
			lane: "workflowname name", start: "runstartedat startedat createdat", end: "updatedat", outcome: "conclusion", state: "status",
		},
		advice: "export them with gh run list --json databaseId,attempt,workflowName,status,conclusion,createdAt,startedAt,updatedAt"}
}

func gitHubJobs() tool {
	return tool{name: "GitHub Actions jobs", refine: refineGitHubJob, tags: gitHubTags,
		names: [roleCount]string{lane: "name", start: "startedat", end: "completedat", outcome: "conclusion", state: "status"}}
}

func refineGitHub(r record, e *entry) {
	created := r.named("createdat")
	attempt := wholeNumber(cmp.Or(r.named("attempt"), r.named("runattempt")))
	ownStart := e.start != "" && r.keys[r.column[start]] != "createdat"
	if !ownStart && attempt != "" && attempt != "1" && e.verdict.finished() {
		e.verdict = untimedRerun
	}
	e.start = cmp.Or(e.start, created)
	if attempt == "" && e.start == created {
		attempt = "1"
	}
	id := r.named("databaseid")
	if r.has("runstartedat") {
		id = cmp.Or(id, r.named("id"))
	}
	if id != "" && attempt != "" {
		e.id = "github-" + wholeNumber(id) + "-" + attempt
	}
}

func refineGitHubJob(r record, e *entry) {
	e.item = r.named("name")
	_, path, _ := strings.Cut(r.named("url"), "/actions/runs/")
	inURL, _ := span(path, digits)
	e.batch = wholeNumber(cmp.Or(r.named("runid"), inURL, r.parent.named("databaseId")))
	// A re-run lists the jobs that it kept under new ids, but with their times and runners.
	if who := cmp.Or(r.named("runnername"), r.named("id"), r.named("databaseid")); who != "" {
		e.listing = strings.Join([]string{e.batch, e.item, e.start, who}, " ")
	}
	attempt := wholeNumber(cmp.Or(r.named("runattempt"), r.parent.named("attempt")))
	if e.batch != "" && attempt != "" && attempt != "1" {
		e.batch += "-" + attempt
	}
}

func gitHubTags(r record) []tag {
	return []tag{
		{"event", trim(cmp.Or(r.named("event"), r.parent.named("event")))},
		{"branch", trim(cmp.Or(r.named("headbranch"), r.parent.named("headBranch")))},
	}
}

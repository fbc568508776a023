package runfile

import "cmp"

func isGitLabJob(l *layout) bool {
	marked := l.has("allowfailure") || l.has("weburl") || l.has("queuedduration") || l.has("pipeline", "id")
	return marked && l.has("name", "stage", "status", "startedat")
}

func isGitLabPipeline(l *layout) bool {
	return l.has("id", "sha", "ref", "status", "weburl", "createdat", "updatedat")
}

func gitLabJobs() tool {
	return tool{name: "GitLab jobs", unit: 1, refine: refineGitLabJob, tags: gitLabTags,
		names: [roleCount]string{lane: "name", start: "startedat", end: "finishedat", duration: "duration", outcome: "status"}}
}

// gitLabPipelines reads one pipeline's details, or their list, which has only the times of creation and last change.
func gitLabPipelines() tool {
	return tool{name: "GitLab pipelines", unit: 1, refine: refineGitLabPipeline, tags: gitLabTags,
		names: [roleCount]string{
			lane: "name", start: "startedat createdat", end: "finishedat updatedat", duration: "duration", outcome: "status",
		}}
}

func refineGitLab(r record, e *entry) {
	if e.verdict == queued {
		e.start = cmp.Or(e.start, r.named("createdat"))
	}
}

func refineGitLabPipeline(r record, e *entry) {
	refineGitLab(r, e)
	if r.holdsWait() {
		e.note = "a list of pipelines is timed from creation to the last change, so it holds waits and later retries; their jobs do not"
	}
}

func refineGitLabJob(r record, e *entry) {
	refineGitLab(r, e)
	e.item = r.named("name")
	e.job = e.item
	e.batch = wholeNumber(cmp.Or(r.nested("pipeline.id"), r.named("pipelineid")))
	if id := wholeNumber(r.named("id")); id != "" {
		e.identity = "gitlab-" + id
	}
	if r.named("status") == "created" && r.nested("pipeline.status") == "manual" { // it waits for a person
		e.verdict = neverRan
	}
}

func gitLabTags(r record) []tag {
	return []tag{{"branch", trim(r.named("ref"))}, {"stage", trim(r.named("stage"))}}
}

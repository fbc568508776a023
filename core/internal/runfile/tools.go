package runfile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const joblogFormat = "GNU parallel joblog"

// tool is what is particular to one program's export. With no name its columns are found as in any file.
type tool struct {
	name        string
	names       [roleCount]string // replaces usualNames
	unit        float64
	longest     float64 // seconds that the tool lets a run last; 0 for no such limit
	usesPoint   bool    // its numbers ignore the locale
	raggedRows  bool    // its last column may hold the separator
	own         bool
	paths       []string // the nested keys that are columns
	advice      string   // how to export the times
	batchPrefix string   // set where a whole log is one batch
	refine      func(record, *entry)
	tags        func(record) []tag
}

func recognise(l *layout) tool {
	switch {
	case l.has("lane", "startedat", "durationseconds", "success", "guessseconds", "id", "source"):
		return tool{name: "eta export", own: true, refine: refineOwn,
			names: [roleCount]string{lane: "lane", start: "startedat", duration: "durationseconds", outcome: "success", guess: "guessseconds"}}
	case l.has("testsuite", "testcase", "classname", "report"):
		return junitTool()
	case isGitLabJob(l):
		return gitLabJobs()
	case isGitLabPipeline(l):
		return gitLabPipelines()
	case isGitHub(l):
		return gitHubRuns()
	case isGitHubJob(l):
		return gitHubJobs()
	case l.has("buildnum", "starttime", "outcome"):
		return tool{name: "CircleCI builds", unit: 0.001, refine: refineCircleCI, tags: circleCITags,
			names: [roleCount]string{
				lane: "jobname", start: "starttime", end: "stoptime", duration: "buildtimemillis", outcome: "outcome", state: "lifecycle status",
			}}
	case l.has("timestamp", "result") && (l.has("building") || l.has("number") || l.has("fulldisplayname")) && (l.has("duration") || !hasLength(l)),
		l.has("class", "number"), l.has("class", "timestamp"), l.has("number", "url") && len(l.names) == 2:
		return tool{name: "Jenkins builds", unit: 0.001, refine: refineJenkins, tags: jenkinsTags,
			names:  [roleCount]string{start: "timestamp", duration: "duration", outcome: "result"},
			advice: "ask Jenkins for api/json?tree=builds[number,url,timestamp,duration,result,building]"}
	case l.has("seq", "starttime", "jobruntime", "exitval"):
		return tool{name: joblogFormat, unit: 1, usesPoint: true, raggedRows: true, refine: refineJoblog,
			batchPrefix: "joblog-",
			names:       [roleCount]string{start: "starttime", duration: "jobruntime", outcome: "exitval"}}
	case isNextflow(l):
		length := "duration realtime" // duration counts from submit, realtime from start
		if l.has("start") {
			length = "realtime duration"
		}
		return tool{name: "Nextflow trace", unit: 0.001, usesPoint: true, refine: refineNextflow,
			batchPrefix: "trace-", tags: nextflowTags,
			names: [roleCount]string{lane: "process name", start: "start submit", end: "complete", duration: length, outcome: "status exit"}}
	case isSlurmTable(l):
		return slurmTable()
	case isSlurmJSON(l):
		return slurmJSON()
	}
	return tool{}
}

// hasLength is true when a column gives a duration or a true end, which GitHub's runs lack.
func hasLength(l *layout) bool {
	for _, key := range l.keys {
		if strings.HasPrefix(key, "duration") || among(" completedat finishedat endedat ", key) {
			return true
		}
	}
	return false
}

// wholeNumber gives 12, 12.0 and 1.2e1 one spelling.
func wholeNumber(text string) string {
	text = trim(text)
	if value, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return exact(value)
	}
	return text
}

func refineOwn(r record, e *entry) {
	e.id, e.source = strings.Clone(r.named("id")), r.named("source")
	if r.guarded {
		e.lane, e.id, e.source = unguard(e.lane), unguard(e.id), unguard(e.source)
	}
}

func refineJenkins(r record, e *entry) {
	if strings.EqualFold(r.named("building"), "true") {
		e.verdict = running
	}
	// The start keeps two jobs' builds apart when they share a lane.
	if number := cmp.Or(r.named("number"), r.named("id")); number != "" {
		e.id = "jenkins-" + wholeNumber(number) + "-" + wholeNumber(e.start)
	}
	if r.column[lane] >= 0 {
		return
	}
	var path []string
	for _, part := range strings.Split(r.named("url"), "/job/")[1:] {
		name, _, _ := strings.Cut(part, "/")
		// A URL's %20 is Go's \x20. net/url would add its address parser to the .wasm.
		if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(name, "%", `\x`) + `"`); err == nil {
			name = plain
		}
		path = append(path, name)
	}
	title, _, _ := strings.Cut(r.named("fulldisplayname"), " #")
	e.lane = cmp.Or(strings.Join(path, "/"), strings.ReplaceAll(title, " » ", "/"), r.parent.named("name"))
}

func jenkinsTags(r record) []tag { return []tag{{"node", trim(r.named("builton"))}} }

func refineCircleCI(r record, e *entry) {
	e.item = cmp.Or(r.named("jobname"), r.nested("workflows.job_name"))
	e.lane = cmp.Or(e.lane, e.item)
	e.batch = r.nested("workflows.workflow_id")
	if e.verdict == noOutcome && verdictOfWord(r.value(state)) == neverRan {
		e.verdict = neverRan
	}
}

func circleCITags(r record) []tag { return []tag{{"branch", trim(r.named("branch"))}} }

func refineJoblog(r record, e *entry) {
	if i, ok := r.index["command"]; ok && i < len(r.cells) {
		command := r.cells[i]
		if i == len(r.names)-1 { // a tab in the command splits it
			command = strings.Join(r.cells[i:], " ")
		}
		e.item = withoutSecrets(trim(command))
	}
	if signal := wholeNumber(r.named("signal")); signal != "" && signal != "0" && r.column[outcome] >= 0 {
		e.verdict = failed
	}
	if wholeNumber(r.named("exitval")) == "-2" { // parallel's skip()
		e.verdict = neverRan
	}
	e.job = wholeNumber(r.named("seq"))
	e.identity = "joblog-" + request.Digest(e.job+" "+e.item)
	if strings.Contains(e.start, ".") && !strings.Contains(e.duration, ".") { // parallel never groups thousands
		e.duration = strings.Replace(e.duration, ",", ".", 1)
	}
}

// isNextflow allows for any choice of trace.fields that keeps a sign of Nextflow.
func isNextflow(l *layout) bool {
	named := l.has("name") || l.has("process")
	return l.has("taskid", "hash") || l.has("taskid", "realtime") || l.has("hash", "nativeid") ||
		l.has("realtime") && (l.has("hash") || l.has("nativeid") || named && (l.has("submit") || l.has("complete"))) ||
		named && l.has("hash", "submit", "duration")
}

func refineNextflow(r record, e *entry) {
	e.item = r.named("name")
	e.job = e.item
	if hash := trim(r.named("hash")); hash != "" && !isMissing(hash) { // a resumed pipeline numbers its tasks anew
		e.identity = "nextflow-" + hash
	}
	e.reused = strings.EqualFold(trim(r.named("status")), "cached")
	if i := r.column[lane]; i >= 0 && r.keys[i] == "name" {
		e.lane = processOf(e.lane)
	}
}

// processOf takes the tag off a task's name, such as "ALIGN (sample 1)".
func processOf(task string) string {
	process, _, _ := strings.Cut(task, "(")
	return trim(process)
}

func nextflowTags(r record) []tag {
	process := processOf(r.named("name"))
	return []tag{{"process", trim(cmp.Or(r.named("process"), process))}}
}

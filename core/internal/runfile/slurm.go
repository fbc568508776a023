package runfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func isSlurmTable(l *layout) bool {
	named := l.has("jobid", "state") || l.has("jobidraw") || l.has("jobid", "jobname")
	return named && (l.has("elapsed") || l.has("elapsedraw")) ||
		l.has("jobid", "jobname", "state") && (l.has("start", "end") || l.has("alloccpus", "exitcode"))
}

// isSlurmJSON is false of a table with these names, whose length or other time would stand beside them.
func isSlurmJSON(l *layout) bool {
	usual := usualNames()
	times := " " + strings.Join(usual[start:outcome], " ") + " "
	isTime := func(name string) bool {
		stem, unit := stemOf(words(name))
		return unit > 0 || stem != "time" && among(times, stem)
	}
	return l.has("jobid", "name", "state", "time") && !slices.ContainsFunc(l.names, isTime)
}

func slurmTable() tool {
	return tool{name: "Slurm sacct", unit: 1, refine: new(slurmJob).refineRow, tags: slurmTags,
		names:  [roleCount]string{lane: "jobname", start: "start", end: "end", duration: "elapsedraw elapsed", outcome: "state exitcode"},
		advice: "export them with sacct -P -o JobID,JobName,Start,Elapsed,State"}
}

func slurmJSON() tool {
	return tool{name: "Slurm sacct --json", unit: 1, refine: refineSlurmJob, tags: slurmJobTags,
		paths: []string{"time.start", "time.end", "time.elapsed", "state.current"},
		names: [roleCount]string{lane: "name", start: "timestart", end: "timeend", duration: "timeelapsed", outcome: "statecurrent"}}
}

// slurmStates are those of sacct's and squeue's manuals, by what they mean for a record of accounting.
// There a job that is requeued or resized gets a new record, and the old one keeps that state for good.
func slurmStates() [resizing + 1]string {
	return [...]string{
		succeeded: " COMPLETED ",
		failed:    " FAILED TIMEOUT OUT_OF_MEMORY NODE_FAIL DEADLINE ",
		running:   " RUNNING SUSPENDED STOPPED CONFIGURING COMPLETING SIGNALING STAGE_OUT ",
		queued:    " PENDING RESV_DEL_HOLD ",
		cancelled: " CANCELLED PREEMPTED REVOKED ",
		neverRan:  " BOOT_FAIL LAUNCH_FAILED ",
		requeued:  " REQUEUED REQUEUE_FED REQUEUE_HOLD SPECIAL_EXIT ",
		resizing:  " RESIZING ",
	}
}

// slurmVerdict also reads a state that was cut to its column's width, if only one meaning fits.
func slurmVerdict(text string) verdict {
	text, wasCut := strings.CutSuffix(strings.ToUpper(text), "+")
	word, _, _ := strings.Cut(text, " ") // CANCELLED by 1000
	sought := " " + word
	if !wasCut {
		sought += " "
	}
	found := unreadable
	for v, states := range slurmStates() {
		if !strings.Contains(states, sought) {
			continue
		}
		if found != unreadable {
			return unreadable
		}
		found = verdict(v)
	}
	return found
}

// slurmJob is the latest job of a table. A spreadsheet saves its step 701.0 as 701, the job's own id.
type slurmJob struct{ id, name string }

func (above *slurmJob) refineRow(r record, e *entry) {
	id, name := trim(r.named("jobid")), trim(r.named("jobname"))
	if v := slurmVerdict(r.value(outcome)); v != unreadable {
		e.verdict = v
	}
	if isCut(e.duration) && e.end != "" {
		e.duration = ""
	}
	if isCut(e.lane) && r.fixedWidth {
		e.note = "job names that end in + were cut short, so several jobs may share a lane; sacct -P prints them whole"
	}
	if array, tasks, isArray := strings.Cut(id, "_"); isArray {
		e.setArray(array, tasks)
	}
	whole := cmp.Or(trim(r.named("jobidraw")), id)
	hasSameID := whole != "" && whole == above.id && !isCut(whole)
	switch {
	case strings.Contains(id+whole, "."):
		e.verdict = jobStep
	case isCut(whole) && e.verdict != queued:
		settleCutID(r, e)
	case hasSameID && name != above.name: // a requeued job keeps its name
		e.verdict = jobStep
	default:
		e.mayBeStep = hasSameID
		*above = slurmJob{whole, name}
		if id != "" && !isCut(id) {
			e.identity = "slurm-" + id
		}
	}
}

func isCut(cell string) bool { return strings.HasSuffix(cell, "+") }

// settleCutID tells a job from a step whose id has lost its dot, by the cells that sacct leaves empty for steps.
func settleCutID(r record, e *entry) {
	onlyOfJobs := []string{"partition", "user", "timelimit", "qos"}
	i := slices.IndexFunc(onlyOfJobs, func(key string) bool { return r.has(key) })
	switch {
	case among(" batch extern interactive ", trim(r.named("jobname"))):
		e.verdict = jobStep
	case i < 0:
		e.verdict = cutID
	case trim(r.named(onlyOfJobs[i])) == "":
		e.verdict = jobStep
	}
}

func refineSlurmJob(r record, e *entry) {
	e.start, e.end, e.duration = slurmCell(r, start), slurmCell(r, end), slurmCell(r, duration)
	if r.column[outcome] >= 0 && r.keys[r.column[outcome]] == "statecurrent" {
		e.verdict = slurmVerdict(r.value(outcome))
	}
	// From Slurm 23.11 on, the state is a list: a base, which is PENDING if it has none, and then flags.
	for _, flag := range []string{"REQUEUED", "RESIZING", "REVOKED"} {
		if strings.Contains(r.named("state"), `"`+flag+`"`) {
			e.verdict = slurmVerdict(flag)
		}
	}
	e.identity = "slurm-" + wholeNumber(r.named("jobid"))
	if array := slurmNumber(r, "array.job_id"); array != "" && array != "0" {
		task := slurmNumber(r, "array.task_id")
		e.setArray(array, cmp.Or(task, r.nested("array.task")))
		if task != "" {
			e.identity = "slurm-" + array + "_" + task // as a table has it
		}
	}
}

// slurmCell is empty for a time that has not come, which Slurm gives as 0.
func slurmCell(r record, what role) string {
	text := r.value(what)
	if strings.HasPrefix(text, "{") {
		text = slurmNumber(r, r.names[r.column[what]])
	}
	if text == "0" && what != duration {
		return ""
	}
	return text
}

// slurmNumber reads a number, which Slurm 23.02 and later may wrap as {"set": true, "infinite": false, "number": 5}.
func slurmNumber(r record, path string) string {
	switch r.nested(path + ".set") {
	case "true":
		return wholeNumber(r.nested(path + ".number"))
	case "false":
		return ""
	}
	return wholeNumber(r.nested(path))
}

// setArray names a task of a job array. Those that wait share one record, with a list such as [4,7-20:2%5].
func (e *entry) setArray(array, tasks string) {
	e.batch = array
	switch {
	case strings.Trim(tasks, digits) == "":
		e.item = tasks
	case e.verdict == queued:
		e.waiting = tasks
	}
}

// arrayTasks is nil for a list that cannot be read or has too many.
func arrayTasks(list string, most int) (tasks []string) {
	list, _, _ = strings.Cut(strings.Trim(list, "[]"), "%")
	for part := range strings.SplitSeq(list, ",") {
		part, stepText, _ := strings.Cut(part, ":")
		firstText, lastText, _ := strings.Cut(part, "-")
		first, firstErr := strconv.ParseUint(firstText, 10, 32)
		last, lastErr := strconv.ParseUint(cmp.Or(lastText, firstText), 10, 32)
		step, stepErr := strconv.ParseUint(cmp.Or(stepText, "1"), 10, 32)
		isRange := cmp.Or(firstErr, lastErr, stepErr) == nil && step > 0 && first <= last
		if !isRange || (last-first)/step >= uint64(max(most-len(tasks), 0)) {
			return nil
		}
		for task := first; task <= last; task += step {
			tasks = append(tasks, strconv.FormatUint(task, 10))
		}
	}
	return tasks
}

func slurmTags(r record) []tag {
	// The request comes first, because it is all that a waiting job has.
	cpus := cmp.Or(positive(r.named("reqcpus"), 1), positive(r.named("alloccpus"), 1), positive(r.named("ncpus"), 1))
	return []tag{{"cpus", cpus}, {"limit", cmp.Or(positive(r.named("timelimitraw"), 60), slurmLimit(r))}}
}

func slurmJobTags(r record) []tag {
	return []tag{{"cpus", positive(slurmNumber(r, "required.CPUs"), 1)}, {"limit", positive(slurmNumber(r, "time.limit"), 60)}}
}

// positive gives a count times its unit, or nil. Slurm's counts for "none" and "no limit" lie past 31 bits.
func positive(text string, unit float64) any {
	count, err := strconv.ParseInt(trim(text), 10, 32)
	if err != nil || count <= 0 {
		return nil
	}
	return float64(count) * unit
}

// slurmLimit gives seconds, or nil for a word such as UNLIMITED.
func slurmLimit(r record) any {
	clock := trim(r.named("timelimit"))
	if !strings.Contains(clock, ":") {
		return nil
	}
	seconds, _, err := new(numbers).length(clock, 1)
	if err != nil || seconds <= 0 {
		return nil
	}
	return seconds
}

package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// SlurmAdvice says how to export jobs with their times.
const SlurmAdvice = "export them with sacct -P -o JobID,JobName,Start,Elapsed,State"

// slurmTable reads sacct's tables, with separators or of fixed width.
func slurmTable(l *record.Layout) *record.Tool {
	if !isSlurmTable(l) {
		return nil
	}
	return &record.Tool{
		Name: "Slurm sacct",
		Columns: record.ColumnKeys{
			record.Lane:     "jobname",
			record.Start:    "start",
			record.End:      "end",
			record.Duration: "elapsedraw elapsed",
			record.Outcome:  "state exitcode",
		},
		Unit:   1,
		Refine: new(slurmJob).refineRow,
		Tags:   slurmTags,
		Advice: SlurmAdvice,
	}
}

func isSlurmTable(l *record.Layout) bool {
	named := l.Has("jobid", "state") || l.Has("jobidraw") || l.Has("jobid", "jobname")
	return named && (l.Has("elapsed") || l.Has("elapsedraw")) ||
		l.Has("jobid", "jobname", "state") && (l.Has("start", "end") || l.Has("alloccpus", "exitcode"))
}

// slurmStates are those of sacct's and squeue's manuals, by what they mean for a record of accounting.
// There a job that is requeued or resized gets a new record, and the old one keeps that state for good.
func slurmStates() [outcome.Resizing + 1]string {
	return [...]string{
		outcome.Succeeded: " COMPLETED ",
		outcome.Failed:    " FAILED TIMEOUT OUT_OF_MEMORY NODE_FAIL DEADLINE ",
		outcome.Running:   " RUNNING SUSPENDED STOPPED CONFIGURING COMPLETING SIGNALING STAGE_OUT ",
		outcome.Queued:    " PENDING RESV_DEL_HOLD ",
		outcome.Cancelled: " CANCELLED PREEMPTED REVOKED ",
		outcome.NeverRan:  " BOOT_FAIL LAUNCH_FAILED ",
		outcome.Requeued:  " REQUEUED REQUEUE_FED REQUEUE_HOLD SPECIAL_EXIT ",
		outcome.Resizing:  " RESIZING ",
	}
}

// slurmOutcome also reads a state that was cut to its column's width, if only one meaning fits.
func slurmOutcome(text string) outcome.Outcome {
	text, wasCut := strings.CutSuffix(strings.ToUpper(text), "+")
	word, _, _ := strings.Cut(text, " ") // CANCELLED by 1000
	sought := " " + word
	if !wasCut {
		sought += " "
	}
	found := outcome.Unreadable
	for v, states := range slurmStates() {
		if !strings.Contains(states, sought) {
			continue
		}
		if found != outcome.Unreadable {
			return outcome.Unreadable
		}
		found = outcome.Outcome(v)
	}
	return found
}

// slurmJob is the latest job of a table. A spreadsheet saves its step 701.0 as 701, the job's own id.
type slurmJob struct{ id, name string }

func (above *slurmJob) refineRow(r record.Record, e *record.Entry) {
	id, name := parse.Trim(r.Named("jobid")), parse.Trim(r.Named("jobname"))
	if v := slurmOutcome(r.Value(record.Outcome)); v != outcome.Unreadable {
		e.Outcome = v
	}
	if isCut(e.Duration) && e.End != "" {
		e.Duration = ""
	}
	if isCut(e.Lane) && r.FixedWidth {
		e.Note = "job names that end in + were cut short, so several jobs may share a lane; sacct -P prints them whole"
	}
	if array, tasks, isArray := strings.Cut(id, "_"); isArray {
		setArray(e, array, tasks)
	}
	whole := cmp.Or(parse.Trim(r.Named("jobidraw")), id)
	hasSameID := whole != "" && whole == above.id && !isCut(whole)
	switch {
	case strings.Contains(id+whole, "."):
		e.Outcome = outcome.JobStep
	case isCut(whole) && e.Outcome != outcome.Queued:
		settleCutID(r, e)
	case hasSameID && name != above.name: // a requeued job keeps its name
		e.Outcome = outcome.JobStep
	default:
		e.MayBeStep = hasSameID
		*above = slurmJob{whole, name}
		if id != "" && !isCut(id) {
			e.Identity = "slurm-" + id
		}
	}
}

func isCut(cell string) bool { return strings.HasSuffix(cell, "+") }

// settleCutID tells a job from a step whose id has lost its dot, by the cells that sacct leaves empty for steps.
func settleCutID(r record.Record, e *record.Entry) {
	onlyOfJobs := []string{"partition", "user", "timelimit", "qos"}
	i := slices.IndexFunc(onlyOfJobs, func(key string) bool { return r.Has(key) })
	switch {
	case parse.Among(" batch extern interactive ", parse.Trim(r.Named("jobname"))):
		e.Outcome = outcome.JobStep
	case i < 0:
		e.Outcome = outcome.CutID
	case parse.Trim(r.Named(onlyOfJobs[i])) == "":
		e.Outcome = outcome.JobStep
	}
}

// setArray names a task of a job array. Those that wait share one record, with a list such as [4,7-20:2%5].
func setArray(e *record.Entry, array, tasks string) {
	e.Batch = array
	switch {
	case strings.Trim(tasks, parse.Digits) == "":
		e.Item = tasks
	case e.Outcome == outcome.Queued:
		e.Waiting = tasks
	}
}

// ArrayTasks is nil for a list that cannot be read or has too many.
func ArrayTasks(list string, most int) (tasks []string) {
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

func slurmTags(r record.Record) []record.Tag {
	// The request comes first, because it is all that a waiting job has.
	cpus := cmp.Or(positive(r.Named("reqcpus"), 1), positive(r.Named("alloccpus"), 1), positive(r.Named("ncpus"), 1))
	return []record.Tag{{Key: "cpus", Value: cpus}, {Key: "limit", Value: cmp.Or(positive(r.Named("timelimitraw"), 60), slurmLimit(r))}}
}

// positive gives a count times its unit, or nil. Slurm's counts for "none" and "no limit" lie past 31 bits.
func positive(text string, unit float64) any {
	count, err := strconv.ParseInt(parse.Trim(text), 10, 32)
	if err != nil || count <= 0 {
		return nil
	}
	return float64(count) * unit
}

// slurmLimit gives seconds, or nil for a word such as UNLIMITED.
func slurmLimit(r record.Record) any {
	clock := parse.Trim(r.Named("timelimit"))
	if !strings.Contains(clock, ":") {
		return nil
	}
	seconds, _, err := new(parse.Numbers).Length(clock, 1)
	if err != nil || seconds <= 0 {
		return nil
	}
	return seconds
}

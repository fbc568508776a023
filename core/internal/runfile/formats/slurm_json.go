package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// slurmJSON reads sacct --json.
func slurmJSON(l *record.Layout) *record.Tool {
	if !isSlurmJSON(l) {
		return nil
	}
	return &record.Tool{
		Name: "Slurm sacct --json",
		Columns: record.ColumnKeys{
			record.Lane:     "name",
			record.Start:    "timestart",
			record.End:      "timeend",
			record.Duration: "timeelapsed",
			record.Outcome:  "statecurrent",
		},
		Unit:   1,
		Refine: refineSlurmJob,
		Tags:   slurmJobTags,
		Paths:  []string{"time.start", "time.end", "time.elapsed", "state.current"},
	}
}

// isSlurmJSON is false of a table with these names, whose length or other time would stand beside them.
func isSlurmJSON(l *record.Layout) bool {
	usual := record.UsualNames()
	times := " " + strings.Join(usual[record.Start:record.Outcome], " ") + " "
	isTime := func(name string) bool {
		stem, unit := record.StemOf(parse.Words(name))
		return unit > 0 || stem != "time" && parse.Among(times, stem)
	}
	return l.Has("jobid", "name", "state", "time") && !slices.ContainsFunc(l.Names, isTime)
}

func refineSlurmJob(r record.Record, e *record.Entry) {
	e.Start = slurmCell(r, record.Start)
	e.End = slurmCell(r, record.End)
	e.Duration = slurmCell(r, record.Duration)
	if r.Column[record.Outcome] >= 0 && r.Keys[r.Column[record.Outcome]] == "statecurrent" {
		e.Outcome = slurmOutcome(r.Value(record.Outcome))
	}
	// From Slurm 23.11 on, the state is a list: a base, which is PENDING if it has none, and then flags.
	for _, flag := range []string{"REQUEUED", "RESIZING", "REVOKED"} {
		if strings.Contains(r.Named("state"), `"`+flag+`"`) {
			e.Outcome = slurmOutcome(flag)
		}
	}
	e.Identity = "slurm-" + parse.WholeNumber(r.Named("jobid"))
	if array := slurmNumber(r, "array.job_id"); array != "" && array != "0" {
		task := slurmNumber(r, "array.task_id")
		setArray(e, array, cmp.Or(task, r.Nested("array.task")))
		if task != "" {
			e.Identity = "slurm-" + array + "_" + task // as a table has it
		}
	}
}

// slurmCell is empty for a time that has not come, which Slurm gives as 0.
func slurmCell(r record.Record, what record.Role) string {
	text := r.Value(what)
	if strings.HasPrefix(text, "{") {
		text = slurmNumber(r, r.Names[r.Column[what]])
	}
	if text == "0" && what != record.Duration {
		return ""
	}
	return text
}

// slurmNumber reads a number, which Slurm 23.02 and later may wrap as {"set": true, "infinite": false, "number": 5}.
func slurmNumber(r record.Record, path string) string {
	switch r.Nested(path + ".set") {
	case "true":
		return parse.WholeNumber(r.Nested(path + ".number"))
	case "false":
		return ""
	}
	return parse.WholeNumber(r.Nested(path))
}

func slurmJobTags(r record.Record) []record.Tag {
	return []record.Tag{
		{Key: "cpus", Value: positive(slurmNumber(r, "required.CPUs"), 1)},
		{Key: "limit", Value: positive(slurmNumber(r, "time.limit"), 60)},
	}
}

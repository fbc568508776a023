package record

import (
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
)

// Role is what a column means.
type Role int

// The roles.
const (
	Lane Role = iota
	Start
	End
	Duration
	Outcome
	Guess
	Item
	Batch
	State    // whether the run is over, where that is apart from its outcome
	StartDay // the date, where the start is only a time of day
	EndDay
	roleCount

	NamedRoles = Batch + 1 // the roles that an option can name
)

func (r Role) String() string {
	return [roleCount]string{
		"lane", "start", "end", "duration", "outcome", "guess", "item", "batch", "state", "start date", "end date",
	}[r]
}

// Option names, for a message, the option that chooses the role's column.
func (r Role) Option() string { return request.Arg(r.String() + "_column") }

// UsualNames lists each role's column names as keys, best first.
func UsualNames() ColumnKeys {
	return ColumnKeys{
		Lane: "lane lanename jobname job taskname task name workflowname workflow pipeline process",
		Start: "startedat startat start starttime started startedon startdatetime starttimestamp startts begin begintime began " +
			"startdate timestamp datetime createdat created submit submitted submittedat time date",
		End: "endedat finishedat completedat endat end endtime ended finished finish finishtime completed complete completiontime " +
			"stop stoptime stoppedat enddatetime endtimestamp endts enddate finishdate completedate completeddate completiondate",
		Duration: "duration elapsed elapsedtime runtime walltime realtime executiontime timetaken timespent took",
		Outcome:  "success succeeded successful ok passed failed conclusion outcome result status state " + exitCodeNames,
		Guess:    "guess estimate estimated estimatedduration estimatedtime plantime planned plannedtime",
		State:    "status state",
		StartDay: "startdate date day",
		EndDay:   "enddate finishdate",
	}
}

// StemOf drops a column name's qualifiers and unit: task_actual_time_minutes is "time", in minutes.
func StemOf(parts []string) (stem string, unit float64) {
	if n := len(parts); n > 1 || n == 1 && len(parts[0]) > 2 && parts[0] != "day" {
		unit = request.UnitSeconds(parts[n-1])
		if unit > 0 || parse.Among(" utc gmt unix epoch ", parts[n-1]) {
			parts = parts[:n-1]
		}
	}
	if n := len(parts); n > 1 && parts[n-1] == "in" {
		parts = parts[:n-1]
	}
	for len(parts) > 1 && parse.Among(" task job run build test actual total ", parts[0]) && strings.Join(parts, "") != "runtime" {
		parts = parts[1:]
	}
	return strings.Join(parts, ""), unit
}

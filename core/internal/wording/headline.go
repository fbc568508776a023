package wording

import (
	"fmt"
	"strings"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

const nothingLeft = "Nothing is left to run."

func (e estimate) headline() string {
	switch {
	case e.Refusal == verdict.NothingLeft:
		return nothingLeft
	case e.Refusal == verdict.Mistaken:
		return e.refusal()
	case e.Refusal != 0:
		return sentences(e.clockStart(), e.suspectName(), e.refusal(), e.cronIdleWords())
	case e.Method == forecast.Formula:
		return sentences(e.suspectName(), e.formulaHeadline())
	}
	subject := e.subject()
	if e.Rough {
		subject = "a rough guess for " + subject
	}
	if e.waitingOn != "" {
		subject = "after that, " + subject
	}
	finish := capital(subject) + ": " + e.finish() + "."
	return sentences(e.suspectName(), e.clockStart(), finish, e.chanceInWords(), e.usageStop(), e.decider())
}

func (e estimate) clockStart() string {
	if e.waitingOn == "" {
		return ""
	}
	return "Clock starts when " + strings.TrimRight(e.waitingOn, ". ") + "."
}

// subject says what the times are for.
func (e estimate) subject() string {
	work := e.work
	switch {
	case work.Items == 0:
		return count(work.Ahead, e.kindOf("run")) + " in the queue"
	case work.Cron != nil && work.Cron.Found:
		return e.cronSubject()
	case work.Kanban != nil:
		return e.kanbanSubject()
	case work.Batch == nil:
		return count(work.Items, e.kindOf("item"))
	}
	left := count(work.Items, e.kindOf("item")) + " left in the batch"
	if work.Batch.Earlier > 0 && !work.Asked.Count && work.Items > 1 {
		return "about " + left
	}
	return left
}

// kindOf puts the lane's name before a noun, if the work is all of that lane.
func (e estimate) kindOf(noun string) string {
	if e.work.Name == "" || e.spansLanes() {
		return noun
	}
	return named(e.work.Name) + " " + noun
}

func (e estimate) spansLanes() bool { return e.work.Kanban == nil && len(e.work.Plan.Lanes) > 1 }

// startUnknown reports whether the work waits for a person, or for a job that nothing is due to start.
func (e estimate) startUnknown() bool {
	return e.waitingOn != "" || (e.cronIdle() && !e.work.Scheduled)
}

func (e estimate) finish() string {
	switch {
	case e.startUnknown():
		return oddsWithin(e.Likely, e.Worst)
	case e.work.Scheduled:
		return e.oddsBy(e.NextLikely, e.NextWorst, e.work.Deadline)
	}
	return e.oddsBy(e.Likely, e.Worst, e.work.Deadline)
}

func (e estimate) usageStop() string {
	if e.Resumes == 0 {
		return ""
	}
	return fmt.Sprintf("That allows for a usage limit, which is likely to stop the work until %s.", e.moment(e.after(e.Resumes)))
}

package wording

import (
	"cmp"
	"fmt"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

const (
	noETA, noETAYet = "No honest ETA: ", "No honest ETA yet: "
	overAYear       = "this work would take more than a year."
)

func (e estimate) refusal() string {
	const mend = " Mend what is failing, then ask again."
	if missing := e.missingSource(); missing != "" {
		return noETAYet + missing
	}
	switch e.Refusal {
	case verdict.CapIsZero:
		return noETA + "a daily run cap of 0 lets nothing start."
	case verdict.FailureStreak:
		if lane := e.otherFailingLane(); lane != "" {
			return fmt.Sprintf("%sthe last %s of lane %s all failed.%s", noETA, count(e.Streak, "run"), lane, mend)
		}
		return fmt.Sprintf("%sthe last %s all failed.%s", noETA, count(e.Streak, "run"), mend)
	case verdict.RarelySucceeds:
		return fmt.Sprintf("%s%s of %s succeed.%s", noETA, only(e.FailingRate), e.whoseRuns(), mend)
	case verdict.CappedForAYear:
		return noETA + "the daily run cap stretches this work over more than a year."
	case verdict.RunExceedsWindow:
		return noETA + "one run needs more than a whole usage window, so none can start."
	case verdict.WindowsForAYear:
		return noETA + "the usage limits stretch this work over more than a year."
	case verdict.OverAYear:
		return noETA + overAYear
	case verdict.BehindFailures:
		return fmt.Sprintf("%sthis work waits for %s, whose runs keep failing.%s", noETA, e.FailingLane, mend)
	case verdict.NotDispatched:
		held := cmp.Or(firstFew(undispatched(e.work.Kanban)), "a task that this work waits for is held too")
		return noETA + held + ". It will not get done as things stand."
	case verdict.Stalled:
		return noETA + "the run " + stalledWords + "."
	case verdict.Uncounted:
		return noETAYet + e.whyUncounted()
	case verdict.Mistaken:
		return noETAYet + e.mistake()
	default:
		finished := "one finished run"
		if e.runsLastedNoTime() {
			finished += " longer than 0 s"
		}
		return noETAYet + "nothing shows how long a run takes. It needs " + finished +
			", a typical run length, or a run that has been going for a minute or more."
	}
}

// missingSource is the real cause of a lack of data, when the job or the board that was asked about is not there.
func (e estimate) missingSource() string {
	switch work := e.work; {
	case e.Refusal != verdict.NoLength && e.Refusal != verdict.Uncounted:
	case work.CronUnavailable != nil:
		return "there are no cron jobs to read."
	case work.KanbanUnavailable != nil:
		return "there is no board to read."
	case work.Cron != nil && !work.Cron.Found:
		return e.noSuchJob()
	}
	return ""
}

func only(share float64) string {
	if share < 0.01 {
		return Percent(share)
	}
	return "only " + Percent(share)
}

// needs lists the arguments of which any one would turn the refusal into a time.
func (e estimate) needs() []string {
	switch {
	case e.missingSource() != "":
	case e.Refusal == verdict.NoLength:
		return []string{"avg_run_minutes", "running_minutes"}
	case e.Refusal == verdict.Mistaken && e.work.Mistake.Kind == evidence.CronJob:
		return []string{"cron_job"}
	case e.Refusal == verdict.Mistaken && e.work.Mistake.Meant != "":
		return []string{"kanban_assignee"}
	case e.Refusal == verdict.Uncounted && e.work.Batch != nil && e.work.Kanban == nil && e.work.Cron == nil:
		return []string{"remaining_items"}
	}
	return nil
}

func (e estimate) whyUncounted() string {
	switch {
	case e.work.Kanban != nil:
		return noSuchAssignee(e.work.Kanban)
	case e.work.Batch != nil:
		return "nothing says how much is left. " + e.unknownBatch()
	}
	return "nothing says how much is left."
}

// mistake says what is wrong with the name, and what may have been meant.
func (e estimate) mistake() string {
	mistake := e.work.Mistake
	typed := quoted(mistake.Typed)
	switch {
	case mistake.Kind == evidence.UnknownAssignee:
		return noSuchAssignee(e.work.Kanban)
	case mistake.Kind == evidence.Pattern:
		return typed + " looks like a pattern, and a lane is asked for by its whole name." + didYouMean(mistake.Lanes...)
	case mistake.Kind == evidence.Member:
		return typed + " is no lane, but names work within one." + didYouMean(mistake.Lanes...)
	case mistake.Kind == evidence.Assignee:
		return "lane " + typed + " has no runs. Did you mean the assignee " + quoted(mistake.Meant) + "?"
	case mistake.Kind == evidence.CronJob:
		return "lane " + typed + " has no runs. Did you mean the cron job " + quoted(mistake.Meant) + "?"
	case mistake.Meant != "":
		return typed + " is a task on the board, not a lane. Ask about its assignee, " + quoted(mistake.Meant) + "."
	case mistake.Kind == evidence.TaskID:
		return typed + " looks like an id, and no lane has that name. Ask about the kind of work that it belongs to."
	}
	return "lane " + typed + " has no runs." + didYouMean(mistake.Lanes...)
}

// suspectName goes before an answer that needed no runs of the lane, whose name may still be a slip.
func (e estimate) suspectName() string {
	mistake := e.work.Mistake
	// Items that have run elsewhere are a sign of a new lane with a name like its siblings'.
	if mistake == nil || mistake.Lane() == "" || e.Seen > 0 {
		return ""
	}
	return noSuchLane(mistake.Typed, mistake.Lanes...)
}

func noSuchLane(lane string, nearest ...string) string {
	return "Lane " + quoted(lane) + " has no runs." + didYouMean(nearest...)
}

// otherFailingLane quotes the lane that keeps failing, unless it is the one that was asked about.
func (e estimate) otherFailingLane() string {
	if e.FailingLane == "" || e.FailingLane == e.work.Plan.Lanes[plan.Own].Name {
		return ""
	}
	return quoted(e.FailingLane)
}

func (e estimate) whoseRuns() string {
	switch {
	case e.otherFailingLane() != "":
		return "the runs of lane " + e.otherFailingLane()
	case e.Origin == verdict.FromOtherLanes && e.work.Stats.Count == 0 && e.work.SuccessRate == nil:
		return "runs in other lanes"
	case e.work.Name == "" || e.spansLanes() && e.Finishes != nil:
		return "runs"
	}
	return e.work.Name + " runs"
}

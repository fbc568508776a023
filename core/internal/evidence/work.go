package evidence

import (
	"slices"
	"time"

	"github.com/eta/eta/core/internal/formula"
	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Work is a question with everything resolved, and all that its answer rests on. Lengths are in seconds.
type Work struct {
	Now  time.Time
	Zone Zone
	// Name is what the answer calls this work; empty when it has no name.
	Name string
	Options
	Asked Asked

	// Items includes the running ones. Ahead runs go first, and Lanes runs go at once.
	Items, Ahead, Lanes int
	// Counted is false when the source that should say how much is left could not.
	Counted bool
	// Running holds the seconds that each run in progress has lasted, longest first.
	Running []float64
	// SeenRunning counts those of them that the host told of, and not the question.
	SeenRunning int

	// Plan is the work as a simulation plays it.
	Plan plan.Plan
	// Scheduled says that the work is one run of an idle job, which its schedule starts when the plan opens.
	Scheduled bool
	// Reach is how far a board's dispatcher gets with the work.
	Reach hermes.Reach
	// Batch is nil unless one was asked about.
	Batch *Batch
	// EmptyLanes are those that items name but that have no run with a length.
	EmptyLanes []string

	// Recorded pools the runs of every source, and Stats are the formula's figures of them.
	Recorded
	Stats formula.Stats
	// Sources names where the runs came from.
	Sources []string
	// Others pools every other lane. It is read only when this work's own runs may give no length.
	Others []hostabi.Run
	// Mistake is nil unless the work has no runs under a name that looks like a slip.
	Mistake *Mistake
	// MisspeltItem is a listed item that has never run, and MeantItem the recorded one that it is a slip from.
	MisspeltItem, MeantItem string

	// Kanban and Cron are nil when they were not asked for, or were unavailable for the reason given.
	Kanban                             *hermes.Workload
	Cron                               *hermes.Cron
	KanbanUnavailable, CronUnavailable error
}

// Options are the caller's choices that no source adds to, in the units and with the defaults that a forecast uses.
type Options struct {
	// Length and Guess are the caller's word on one run, and zero without it.
	Length, Guess float64
	SuccessRate   *float64
	// Retried is false when a failed item is not run again.
	Retried bool
	// Cap allows any number unless the caller gave a daily cap or the runs left today.
	Cap       plan.Allowance
	WaitingOn string
	// Deadline is zero when none was asked about.
	Deadline                  time.Time
	Curve, Timeline, Progress bool

	// Listed says that the caller listed items, and Ordered that some of them wait for others.
	Listed, Ordered bool
	// NeedsPlan says that the question has parts which only a simulation can honour.
	NeedsPlan bool
}

// Asked is what the caller said in so many words. No figure is computed from it: it tells a choice from a default.
type Asked struct {
	// Method is empty when the caller left it open.
	Method string
	// Each of these says that the caller chose, and no default or source did.
	Lanes, Count, Retries bool
	// An answer repeats these.
	DailyRunCap, RunsLeftToday *int
}

func askedIn(args request.EstimateArgs) Asked {
	return Asked{
		Method:        args.Method,
		Lanes:         args.Lanes != nil,
		Count:         args.RemainingItems != nil,
		Retries:       args.RetryFailures != nil,
		DailyRunCap:   args.DailyRunCap,
		RunsLeftToday: args.RunsLeftToday,
	}
}

// Gather collects the evidence for an estimate.
func (s Source) Gather(args request.EstimateArgs) (Work, error) {
	work := Work{Now: s.Now, Zone: s.Zone(args.Timezone), Asked: askedIn(args), Ahead: request.Or(args.QueueAhead, 0)}
	if err := work.readOptions(args); err != nil {
		return work, err
	}
	var err error
	args.Lane, err = s.laneAskedAbout(args)
	if err != nil {
		return work, err
	}
	if err := s.addSources(&work, args); err != nil {
		return work, err
	}
	if err := s.addPlan(&work, work.withRunsUnderWay(args)); err != nil {
		return work, err
	}
	work.findMisspeltItem(args.Items)
	work.Stats = formula.Summarise(work.Runs, s.now())
	lacksLength := work.Stats.Typical == 0 || !history.HasLength(work.Runs)
	// Other lanes say nothing of a scheduled script, or of tasks that will never start.
	if lacksLength && work.Counted && work.Cron == nil && (work.Kanban == nil || !work.Kanban.Stranded || work.Listed) {
		return work, s.lookAtOtherLanes(&work, args.Lane != "")
	}
	return work, nil
}

func (w *Work) readOptions(args request.EstimateArgs) (err error) {
	now := w.Now.In(w.Zone.Location)
	w.Options = Options{
		Length:      seconds(args.AvgRunMinutes),
		Guess:       seconds(args.GuessMinutes),
		SuccessRate: args.SuccessRate,
		Retried:     request.Retries(args),
		Cap:         plan.NewDailyCap(now, request.Or(args.ResetHour, 0), args.DailyRunCap, args.RunsLeftToday),
		WaitingOn:   args.WaitingOn,
		Curve:       args.Curve,
		Timeline:    args.Timeline,
		Progress:    args.Progress,
		Listed:      len(args.Items) > 0,
		NeedsPlan:   args.Batch != "" || len(args.Limits) > 0 || args.Timeline,
	}
	for i := range args.Items {
		item := &args.Items[i]
		w.Ordered = w.Ordered || len(item.After) > 0
		w.NeedsPlan = w.NeedsPlan || w.Ordered || item.Lane != "" || item.GuessMinutes != nil
	}
	if args.Deadline != "" {
		w.Deadline, err = request.ParseDeadline(args.Deadline, now)
	}
	return err
}

// seconds is zero for minutes that were not given.
func seconds(minutes *float64) float64 { return float64(request.Or(minutes, 0) * 60) }

// addSources reads the lane, the board and the job. The board's runs are left for addPlan to pool.
func (s Source) addSources(work *Work, args request.EstimateArgs) (err error) {
	if args.Lane != "" {
		work.Name = request.LaneName(args.Lane)
		work.Recorded, err = s.readLane(work.Name, depthOf(args))
		if len(work.Runs) > 0 {
			work.Sources = append(work.Sources, recordedRuns)
		}
	}
	if err == nil && args.KanbanAssignee != "" {
		err = s.addKanban(work, args)
	}
	if err == nil && args.CronJob != "" {
		err = s.addCron(work, args.CronJob)
	}
	return err
}

const recordedRuns = "recorded runs"

// pooled joins two sorted lists of runs, and changes neither.
func pooled(a, b []hostabi.Run) []hostabi.Run {
	if len(a) == 0 {
		return b
	}
	runs := slices.Concat(a, b)
	history.Sort(runs)
	return runs
}

func longestFirst(elapsed []float64) []float64 {
	slices.Sort(elapsed)
	slices.Reverse(elapsed)
	return elapsed
}

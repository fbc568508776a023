package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/order"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Work is everything that an estimate rests on.
type Work struct {
	Args request.EstimateArgs
	Now  time.Time
	Zone Zone
	// Name is what the answer calls this work; empty when it has no name.
	Name string
	// Items includes the running ones. Ahead runs go first, and Lanes runs go at once.
	Items, Ahead, Lanes int
	// Counted is false when the source that should say how much is left could not.
	Counted bool
	// Running holds the seconds that each run in progress has lasted, longest first.
	Running []float64
	// Deadline is zero when none was asked about.
	Deadline time.Time

	// Recorded pools the runs of every source.
	Recorded
	Stats Stats
	// Sources names where the runs came from.
	Sources []string
	// Others pools every other lane. It is read only when this work's own runs give no length.
	Others Stats
	// Nearest is the recorded lane that a lane with no runs may have meant.
	Nearest string

	// Kanban and Cron are nil when they were not asked for, or were unavailable for the reason given.
	Kanban                             *Kanban
	Cron                               *Cron
	KanbanUnavailable, CronUnavailable error
}

// Gather collects the evidence for an estimate.
func (s Source) Gather(args request.EstimateArgs) (work Work, err error) {
	work = Work{Args: args, Now: s.Now, Zone: s.Zone(args.Timezone), Ahead: request.Or(args.QueueAhead, 0)}
	if args.Deadline != "" {
		work.Deadline, err = request.ParseDeadline(args.Deadline, s.Now.In(work.Zone.Location))
	}
	if err == nil && args.Lane != "" {
		err = s.addLane(&work)
	}
	if err == nil && args.KanbanAssignee != "" {
		err = s.addKanban(&work)
	}
	if err == nil && args.CronJob != "" {
		err = s.addCron(&work)
	}
	if err != nil {
		return work, err
	}
	if len(work.Sources) > 1 {
		sortRuns(work.Runs)
	}
	work.applyCounts()
	work.Stats = Summarise(work.Runs, s.Now)
	// Other lanes say nothing of a scheduled script, or of tasks that will never start.
	if work.Stats.Typical == 0 && work.Counted && work.Cron == nil && (work.Kanban == nil || !work.Kanban.Stranded) {
		err = s.lookAtOtherLanes(&work)
	}
	return work, err
}

func (s Source) addLane(work *Work) (err error) {
	work.Name = request.LaneName(work.Args.Lane)
	if work.Recorded, err = s.Lane(work.Name); len(work.Runs) > 0 {
		work.Sources = append(work.Sources, "recorded runs")
	}
	return err
}

// applyCounts lets the caller's own counts replace those of the sources.
func (w *Work) applyCounts() {
	if len(w.Args.RunningMinutes) > 0 {
		w.Running, w.Counted = nil, true
		for _, minutes := range w.Args.RunningMinutes {
			w.Running = append(w.Running, minutes*60)
		}
	}
	order.Sort(w.Running, func(a, b float64) int { return cmp.Compare(b, a) })
	w.Items = request.Or(w.Args.RemainingItems, max(w.Items, len(w.Running)))
	w.Counted = w.Counted || w.Args.RemainingItems != nil
	w.Running = w.Running[:min(len(w.Running), w.Items)]
	// Runs that are going at once show that there are at least that many lanes.
	w.Lanes = request.Or(w.Args.Lanes, cmp.Or(w.Lanes, len(w.Running), 1))
}

func (s Source) lookAtOtherLanes(work *Work) error {
	all, err := s.AllLanes()
	if err != nil {
		return err
	}
	work.Unavailable = all.Unavailable
	if work.Args.Lane != "" && len(work.Runs) == 0 {
		work.Nearest = all.NearestLane(work.Name)
	}
	others := slices.DeleteFunc(all.Runs, func(run hostabi.Run) bool { return run.Lane == work.Name })
	if work.Kanban != nil && len(others) == 0 {
		others = work.Kanban.PooledAttempts()
	}
	work.Others = Summarise(others, s.Now)
	return nil
}

package evidence

import (
	"cmp"
	"slices"
	"time"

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
	// Running holds the seconds that each run in progress has lasted, longest first.
	Running []float64
	// WaitingOn is the step that must come before the clock starts.
	WaitingOn string
	// Deadline is zero when none was asked about.
	Deadline time.Time

	Recorded
	Stats Stats
	// Sources names where the runs came from.
	Sources []string
	// Others pools every other lane. It is read only when this work's own runs give no length.
	Others Stats
	// Nearest is the recorded lane that a lane with no runs may have meant.
	Nearest string
}

// Gather collects the evidence for an estimate.
func (s Source) Gather(args request.EstimateArgs) (Work, error) {
	work := Work{Args: args, Now: s.Now, Zone: s.Zone(args.Timezone), Ahead: request.Or(args.QueueAhead, 0), WaitingOn: args.WaitingOn}
	var err error
	if args.Deadline != "" {
		if work.Deadline, err = request.ParseDeadline(args.Deadline, s.Now.In(work.Zone.Location)); err != nil {
			return Work{}, err
		}
	}
	if args.Lane != "" {
		work.Name = request.LaneName(args.Lane)
		if work.Recorded, err = s.Lane(work.Name); err != nil {
			return Work{}, err
		}
		if len(work.Runs) > 0 {
			work.Sources = append(work.Sources, "recorded runs")
		}
	}
	work.count()
	work.Stats = Summarise(work.Runs, s.Now)
	if work.Stats.Typical == 0 {
		return work, s.lookAtOtherLanes(&work)
	}
	return work, nil
}

func (w *Work) count() {
	for _, minutes := range w.Args.RunningMinutes {
		w.Running = append(w.Running, minutes*60)
	}
	slices.SortFunc(w.Running, func(a, b float64) int { return cmp.Compare(b, a) })
	w.Items = request.Or(w.Args.RemainingItems, len(w.Running))
	w.Running = w.Running[:min(len(w.Running), w.Items)]
	// Runs that are going at once show that there are at least that many lanes.
	w.Lanes = request.Or(w.Args.Lanes, max(len(w.Running), 1))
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
	work.Others = Summarise(slices.DeleteFunc(all.Runs, func(run hostabi.Run) bool { return run.Lane == work.Name }), s.Now)
	return nil
}

package evidence

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/precedent"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	day = 24 * 60 * 60
	// longMemory is how far back guesses, names and tags are learned from: what a store keeps of a lane by default.
	longMemory = 2000
	// runsPerItem lengthens that for each item that is named. Chosen: an item's older runs weigh little.
	runsPerItem = 16
)

// depth says how much of a lane's past a question uses. The last 24 hours are always among it.
type depth struct {
	newest int
	// batch is the one under way, if any. It is read whole, with the batches that it is compared with.
	batch string
	// items are read however long ago they ran.
	items map[string]bool
	// running says that the question has runs in progress.
	running bool
	// formula says that the formula's figures are used, which are of all history when the last 24 hours had no run.
	formula bool
}

func depthOf(args request.EstimateArgs) depth {
	d := depth{
		newest:  history.Memory,
		batch:   args.Batch,
		running: len(args.RunningMinutes) > 0 || len(elapsedOf(args.Items)) > 0,
		formula: args.Method == "formula" || args.AvgRunMinutes != nil || args.GuessMinutes != nil,
	}
	if args.GuessMinutes != nil || args.Batch != "" || len(args.Items) > 0 || d.running {
		d.newest = longMemory
	}
	if args.Batch != "" {
		return d
	}
	d.items = map[string]bool{}
	for i := range args.Items {
		if name := args.Items[i].Item; name != "" {
			d.items[name] = true
		}
	}
	d.newest += runsPerItem * len(d.items)
	return d
}

// BatchLane reads a lane as a question about one of its batches does.
func (s Source) BatchLane(lane, batch string) (Recorded, error) {
	return s.readLane(lane, depthOf(request.EstimateArgs{Batch: batch}))
}

func (s Source) readLane(lane string, d depth) (Recorded, error) {
	return s.readTo(s.readerOf(lanename.Of(lane)), lane, d)
}

// readTo reads the newest runs, and older ones only where those show that they would be used.
func (s Source) readTo(r *reader, lane string, d depth) (Recorded, error) {
	if s.WholeLanes {
		return r.all()
	}
	r.andSince(s.now() - day)
	for count := d.newest; ; count *= 8 {
		recorded, err := r.newest(count)
		switch {
		case err != nil || len(recorded.Runs) < count:
			return recorded, err
		case d.restsOnAll(recorded.Runs, s.now()):
			return r.all()
		case !d.lacksBatches(recorded):
			return s.addOlderRuns(r, recorded, lane, d)
		}
	}
}

// restsOnAll reports whether a figure would be taken from the whole lane, given its newest runs.
func (d depth) restsOnAll(runs []hostabi.Run, now hostabi.Instant) bool {
	if history.Streak(runs) == len(runs) {
		return true
	}
	return isIdle(runs, now) && (d.formula || !history.HasLength(runs) || history.FailsOften(runs))
}

// isIdle reports whether the last of some sorted runs started before the last 24 hours.
func isIdle(runs []hostabi.Run, now hostabi.Instant) bool {
	return runs[len(runs)-1].StartedAt < now-day
}

// lacksBatches reports whether earlier batches are used, and the runs may not hold enough whole ones.
func (d depth) lacksBatches(recorded Recorded) bool {
	runs := recorded.Runs
	running := d.running || len(recorded.RunningSeconds) > 0
	if d.batch == "" && (!running || runs[len(runs)-1].Batch == "") {
		return false
	}
	batches := map[string]bool{"": true, d.batch: true}
	own := len(batches)
	for i := range runs {
		batches[runs[i].Batch] = true
	}
	// One may be under way, and the oldest may be cut short.
	return len(batches)-own < precedent.MaxEarlier+2
}

// addOlderRuns finds the runs of the question's own batch or items that came before the newest.
func (s Source) addOlderRuns(r *reader, recorded Recorded, lane string, d depth) (Recorded, error) {
	oldest := recorded.Runs[0].StartedAt
	if r.knownAfter == startOfTime {
		s = s.over(r.reply)
	}
	switch {
	case d.batch != "":
		own, err := s.readerOf(lanename.Of(lane)).ofBatch(d.batch).all()
		if err != nil || len(own.Runs) == 0 || own.Runs[0].StartedAt > oldest {
			return recorded, err
		}
		return r.all()
	case len(d.items) > 0:
		named, err := s.readerOf(lanename.Of(lane)).ofItems(d.items).newest(d.newest)
		older := len(named.Runs) - len(history.StartedSince(named.Runs, oldest))
		if older > 0 {
			recorded.Runs = slices.Concat(named.Runs[:older], recorded.Runs)
		}
		return recorded, err
	}
	return recorded, nil
}

// Like reads the runs that a run in progress goes by: its lane's, or those of each fallback in turn while there
// are too few. The run's item may be empty.
func (s Source) Like(lane, item string, fallbacks []lanename.Fallback) (Recorded, error) {
	d := depth{newest: longMemory}
	if item != "" {
		d.items = map[string]bool{item: true}
	}
	recorded, err := s.readLane(lane, d)
	for _, fallback := range fallbacks {
		if err == nil && len(recorded.Runs) < fallback.Below {
			recorded, err = s.Newest(fallback.Group)
		}
	}
	return recorded, err
}

// Newest reads as many of some lanes' runs as anything is learned from.
func (s Source) Newest(lanes lanename.Group) (Recorded, error) {
	return s.readerOf(lanes).newest(longMemory)
}

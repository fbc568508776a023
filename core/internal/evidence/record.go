package evidence

import (
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Receipt is a lane after a run was stored in it.
type Receipt struct {
	Lane string
	// Runs are the newest of the lane's Total.
	Runs  []hostabi.Run
	Total int
}

// Record stores a run that has just ended and reads its lane back.
func (s Source) Record(args request.RecordRunArgs) (Receipt, error) {
	length := seconds(args.DurationMinutes)
	run := hostabi.Run{
		Lane:            request.LaneName(args.Lane),
		StartedAt:       s.now() - hostabi.Instant(length),
		DurationSeconds: length,
		Success:         *args.OK,
		ID:              args.ID,
		GuessSeconds:    seconds(args.GuessMinutes),
		Item:            args.Item,
		Tags:            args.Tags,
		Batch:           args.Batch,
	}
	if err := s.host.AppendRun(run); err != nil {
		return Receipt{}, hostError("storing a run", err)
	}
	lanes := lanename.Of(run.Lane)
	r := s.readerOf(lanes)
	r.query.Count = true
	recorded, err := s.readTo(r, run.Lane, depth{newest: history.Memory, formula: true})
	return Receipt{Lane: run.Lane, Runs: recorded.Runs, Total: r.countStored(lanes) - recorded.Impossible}, err
}

// countStored counts the runs of some lanes, with those that are impossible or that the host left out.
func (r *reader) countStored(lanes lanename.Group) int {
	count := 0
	for _, lane := range r.reply.Lanes {
		if lanes.Has(request.LaneName(lane.Lane)) {
			count += lane.Runs
		}
	}
	return max(count, len(r.runs)+len(r.impossible))
}

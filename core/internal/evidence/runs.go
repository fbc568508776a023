package evidence

import (
	"errors"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Recorded is run history that has passed the checks, oldest first.
type Recorded struct {
	Runs []hostabi.Run
	// Impossible counts the runs left out because they cannot be true.
	Impossible int
	// Unavailable is the host's reason for having no history, if it has none.
	Unavailable error
	Import      *hostabi.Import
	Usage       []hostabi.UsageReading
	// RunningSeconds are the host's runs in progress, unchecked.
	RunningSeconds []float64
}

// Lane reads one lane's runs.
func (s Source) Lane(lane string) (Recorded, error) {
	query := hostabi.RunsQuery{Lane: lane}
	if lane == hermes.Subagents {
		query = hostabi.RunsQuery{Prefix: lane}
	}
	return s.read(query, func(name string) bool { return isPartOf(name, lane) })
}

// isPartOf reports whether runs that were recorded under a name are a lane's own.
func isPartOf(name, lane string) bool {
	return name == lane || lane == hermes.Subagents && strings.HasPrefix(name, hermes.SubagentPrefix)
}

// Prefixed reads the runs of every lane whose name starts so.
func (s Source) Prefixed(prefix string) (Recorded, error) {
	return s.read(hostabi.RunsQuery{Prefix: prefix}, func(name string) bool { return strings.HasPrefix(name, prefix) })
}

// Containing reads the runs of every lane whose name holds some text.
func (s Source) Containing(part string) (Recorded, error) {
	return s.read(hostabi.RunsQuery{Contains: part}, func(name string) bool { return strings.Contains(name, part) })
}

// AllLanes reads every run.
func (s Source) AllLanes() (Recorded, error) { return s.Prefixed("") }

func (s Source) read(query hostabi.RunsQuery, wanted func(lane string) bool) (Recorded, error) {
	stored, err := s.host.Runs(query)
	if errors.Is(err, hostabi.ErrUnavailable) {
		return Recorded{Unavailable: err}, nil
	}
	if err != nil {
		return Recorded{}, hostError("run history", err)
	}
	recorded := Recorded{Runs: make([]hostabi.Run, 0, len(stored.Runs)), Import: stored.Import, Usage: stored.Usage}
	recorded.RunningSeconds = stored.RunningSeconds
	for _, run := range stored.Runs {
		run = request.NormalRun(run)
		switch {
		case !wanted(run.Lane):
		case s.possible(run):
			recorded.Runs = append(recorded.Runs, run)
		default:
			recorded.Impossible++
		}
	}
	recorded.Runs = withoutRepeatedIDs(recorded.Runs)
	history.Sort(recorded.Runs)
	return recorded, nil
}

func (s Source) possible(run hostabi.Run) bool {
	return request.FlawOf(run, hostabi.InstantOf(s.Now)) == request.NoFlaw
}

// withoutRepeatedIDs keeps the first run of each id, as a store would have.
func withoutRepeatedIDs(runs []hostabi.Run) []hostabi.Run {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(runs, func(run hostabi.Run) bool {
		if run.ID == "" {
			return false
		}
		key := [2]string{run.Lane, run.ID}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// ByLane splits the runs, keeping their order.
func (r Recorded) ByLane() map[string][]hostabi.Run {
	lanes := map[string][]hostabi.Run{}
	for _, run := range r.Runs {
		lanes[run.Lane] = append(lanes[run.Lane], run)
	}
	return lanes
}

// Append stores a run.
func (s Source) Append(run hostabi.Run) error {
	if err := s.host.AppendRun(run); err != nil {
		return hostError("storing a run", err)
	}
	return nil
}

// Record stores a run that has just ended and reads its lane back.
func (s Source) Record(args request.RecordRunArgs) (lane string, recorded Recorded, err error) {
	seconds := float64(*args.DurationMinutes * 60)
	run := hostabi.Run{
		Lane: request.LaneName(args.Lane), StartedAt: hostabi.InstantOf(s.Now) - hostabi.Instant(seconds),
		DurationSeconds: seconds, Success: *args.OK, ID: args.ID, GuessSeconds: request.Or(args.GuessMinutes, 0) * 60,
		Item: args.Item, Tags: args.Tags, Batch: args.Batch,
	}
	if err := s.Append(run); err != nil {
		return "", Recorded{}, err
	}
	recorded, err = s.Lane(run.Lane)
	return run.Lane, recorded, err
}

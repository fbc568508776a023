package evidence

import (
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// Skim goes through every lane, reading only the newest runs of each and those of the last 24 hours.
type Skim struct {
	Listing
	directory
	// Newest is how many runs of each lane are read. With TimesOnly they may lack all but their times and outcome.
	Newest    int
	TimesOnly bool
	// Formula has an idle lane read whole, for the formula's figures.
	Formula bool
}

// VisitNewest is shown a lane's newest runs, oldest first, and their total with the rest. It must copy any that it keeps.
type VisitNewest func(lane string, runs []hostabi.Run, total int)

// StartSkim counts each lane's runs.
func (s Source) StartSkim() (*Skim, error) {
	d, err := s.readDirectory(hostabi.RunsQuery{Count: true})
	listing := Listing{Recorded: Recorded{Import: d.imported, Unavailable: d.unavailable}}
	return &Skim{Listing: listing, directory: d, Newest: longMemory}, err
}

// Lanes counts the lanes.
func (k *Skim) Lanes() int { return len(k.lanes) }

// Each visits every lane that has a run.
func (k *Skim) Each(visit VisitNewest) error {
	// A few spare runs suffice, as a lane that needs more is read again.
	newest := hostabi.RunsQuery{Newest: k.Newest + 2, Since: max(k.source.now()-day, 1), TimesOnly: k.TimesOnly}
	left, err := k.read(slices.Sorted(maps.Keys(k.lanes)), newest, 5*pageSize, visit)
	if err == nil {
		_, err = k.read(left, hostabi.RunsQuery{TimesOnly: k.TimesOnly}, pageSize, visit)
	}
	return err
}

// read asks for lanes in groups that hold about some number of runs. It gives those of which more is needed.
func (k *Skim) read(lanes []string, query hostabi.RunsQuery, runsAtOnce int, visit VisitNewest) (left []string, err error) {
	for len(lanes) > 0 {
		taken := 0
		for runs := 0; taken < len(lanes) && (runs < runsAtOnce || k.inMemory); taken++ {
			runs += k.lanes[lanes[taken]].runs
		}
		query.Lanes = k.storedNames(lanes[:taken])
		reply, _, err := k.source.askForRuns(query)
		if err != nil {
			return nil, err
		}
		parts := splitByLane(reply.Runs)
		r := k.source.everyLane()
		for _, lane := range lanes[:taken] {
			r.take(query, parts[lane], k.lanes[lane])
			if !k.visitIfKnown(lane, r, visit) {
				left = append(left, lane)
			}
		}
		lanes = lanes[taken:]
	}
	return left, nil
}

// take has a reader hold one lane's part of a reply about several.
func (r *reader) take(query hostabi.RunsQuery, parts [][]hostabi.Run, lane *entry) {
	r.checked = checked{runs: r.runs[:0]}
	given := 0
	for _, part := range parts {
		r.add(part, r.source.now(), r.wanted)
		given += len(part)
	}
	r.settle()
	switch {
	case query.Newest == 0 || given >= lane.runs:
		r.knownAfter = startOfTime
	case len(parts) == 1 && len(lane.storedAs) == 1:
		r.knownAfter = knownAfter(query, hostabi.History{Runs: parts[0], More: true})
	default:
		r.knownAfter = endOfTime
	}
}

func (k *Skim) visitIfKnown(lane string, r *reader, visit VisitNewest) (known bool) {
	if !r.knowsNewest(k.Newest) {
		return false
	}
	now := k.source.now()
	whole := r.knownAfter == startOfTime
	runs, impossible := r.checked.newest(k.Newest, max(now-day, 1))
	if len(runs) >= k.Newest && (history.Streak(runs) == len(runs) || k.Formula && isIdle(runs, now)) {
		if !whole {
			return false
		}
		runs = r.runs
		impossible = len(r.impossible)
	}
	stored := k.lanes[lane].runs
	if whole {
		stored = len(r.runs) + len(r.impossible)
	}
	k.Impossible += impossible
	if len(runs) > 0 {
		visit(lane, runs, stored-impossible)
	}
	return true
}

package logwatch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// All chosen. A store may hold a year of logs with like names, or thousands of lanes with an item named "test".
const (
	// lanesPerName is how many lanes one lane's or item's name can bring in, the latest first.
	lanesPerName = 16
	// fewestLookedUp runs are searched for the lanes of some items, and lanesPerName more for each item.
	fewestLookedUp = 2000
	// mostPastRuns leaves room for the log itself within a request's limit on runs.
	mostPastRuns = 300_000
)

// storedLanes finds the lanes of the store that may tell of a log, as the log shows more of itself.
// The rest of the store is never read.
type storedLanes struct {
	host *native.Host
	// all has the latest lane first.
	all []hostabi.LaneSummary
	// until is the moment that is replayed, if any.
	until hostabi.Instant
	// related only grows. The other sets hold what has been looked up, so that nothing is looked up twice.
	related               map[string]bool
	lanes, items, batches map[string]bool
}

func listStoredLanes(host *native.Host, until hostabi.Instant) (*storedLanes, error) {
	history, err := host.Runs(hostabi.RunsQuery{NamesOnly: true})
	slices.SortStableFunc(history.Lanes, func(a, b hostabi.LaneSummary) int { return cmp.Compare(b.LastStartedAt, a.LastStartedAt) })
	return &storedLanes{
		host: host, all: history.Lanes, until: until, related: map[string]bool{},
		lanes: map[string]bool{}, items: map[string]bool{}, batches: map[string]bool{},
	}, err
}

// widenPast reads the store again when the log has named work from more of its lanes.
func (w *Watcher) widenPast(state core.RunLogState) error {
	if w.stored == nil {
		return nil
	}
	known := len(w.stored.related)
	if err := w.stored.relate(w.namesIn(state)); err != nil || len(w.stored.related) == known {
		return err
	}
	runs, err := w.stored.read()
	if err == nil {
		w.setPast(runs)
	}
	return err
}

// namesIn gives the lanes and the items that the log or the user has named.
func (w *Watcher) namesIn(state core.RunLogState) (lanes, items map[string]bool) {
	lanes = map[string]bool{cmp.Or(w.Reading.DefaultLane, "default"): true}
	items = map[string]bool{}
	for _, part := range []*core.RunLogState{&state, state.Tests} {
		if part == nil {
			continue
		}
		for _, run := range part.Finished {
			lanes[run.Lane] = true
			items[run.Item] = true
		}
		for _, run := range part.Running {
			lanes[run.Lane] = true
			items[run.Item] = true
		}
	}
	for _, item := range slices.Concat(w.Items, asCommands(w.Items, state.Finished)) {
		items[item.Item] = true
	}
	delete(items, "")
	return lanes, items
}

// relate adds the lanes that are like these or have had these items. Imported tests are in a lane named
// for their package, which is an item of the log.
func (s *storedLanes) relate(lanes, items map[string]bool) error {
	roomFor := map[string]int{}
	for _, lane := range unseen(s.lanes, lanes) {
		roomFor[letters(lane)] = lanesPerName
	}
	for _, stored := range s.all {
		if items[stored.Lane] || lanes[stored.Lane] {
			s.related[stored.Lane] = true
		} else if len(roomFor) > 0 && roomFor[letters(stored.Lane)] > 0 {
			roomFor[letters(stored.Lane)]--
			s.related[stored.Lane] = true
		}
	}
	newItems := unseen(s.items, items)
	if len(newItems) == 0 || len(s.related) >= len(s.all) {
		return nil
	}
	return s.relateLanesOfItems(newItems)
}

func (s *storedLanes) relateLanesOfItems(items []string) error {
	newest := fewestLookedUp + lanesPerName*len(items)
	history, err := s.host.Runs(hostabi.RunsQuery{Items: &items, Newest: newest, Pooled: true, Until: s.until})
	slices.SortStableFunc(history.Runs, func(a, b hostabi.Run) int { return cmp.Compare(b.StartedAt, a.StartedAt) })
	lanesOf := map[string][]string{}
	for _, run := range history.Runs {
		if lanes := lanesOf[run.Item]; len(lanes) < lanesPerName && !slices.Contains(lanes, run.Lane) {
			lanesOf[run.Item] = append(lanes, run.Lane)
			s.related[run.Lane] = true
		}
	}
	return err
}

func (s *storedLanes) relateLanesOfBatch(batch string) error {
	history, err := s.host.Runs(hostabi.RunsQuery{Batch: batch, Newest: 1, TimesOnly: true})
	for _, run := range history.Runs {
		s.related[run.Lane] = true
	}
	return err
}

// read gives the related lanes' runs. One log's batch may span lanes, so it brings in the rest of those.
func (s *storedLanes) read() (hostabi.Runs, error) {
	runs, err := s.readRelated()
	if err != nil {
		return nil, err
	}
	logs := map[string]bool{}
	for i := range runs {
		if namesLog(runs[i].Batch) {
			logs[runs[i].Batch] = true
		}
	}
	known := len(s.related)
	for _, batch := range unseen(s.batches, logs) {
		if len(s.related) >= len(s.all) {
			break
		}
		if err := s.relateLanesOfBatch(batch); err != nil {
			return nil, err
		}
	}
	if len(s.related) == known {
		return runs, nil
	}
	return s.readRelated()
}

func (s *storedLanes) readRelated() (hostabi.Runs, error) {
	lanes := slices.Collect(maps.Keys(s.related))
	history, err := s.host.Runs(hostabi.RunsQuery{Lanes: &lanes, Newest: mostPastRuns, Pooled: true, Until: s.until})
	return history.Runs, err
}

// unseen gives the names that are not yet in a set, and adds them to it.
func unseen(seen, names map[string]bool) (fresh []string) {
	for name := range names {
		if !seen[name] {
			seen[name] = true
			fresh = append(fresh, name)
		}
	}
	return fresh
}

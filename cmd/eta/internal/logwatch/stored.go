package logwatch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// storedLanes finds the lanes of the store that may tell of a log, as the log shows more of itself.
// The rest of the store is never read.
type storedLanes struct {
	host *native.Host
	all  []hostabi.LaneSummary
	// related only grows. The other sets hold what has been looked up, so that nothing is looked up twice.
	related               map[string]bool
	lanes, items, batches map[string]bool
}

func listStoredLanes(host *native.Host) (*storedLanes, error) {
	history, err := host.Runs(hostabi.RunsQuery{NamesOnly: true})
	return &storedLanes{
		host: host, all: history.Lanes, related: map[string]bool{},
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
	newLanes := map[string]bool{}
	for _, lane := range unseen(s.lanes, lanes) {
		newLanes[letters(lane)] = true
	}
	newItems := unseen(s.items, items)
	for _, stored := range s.all {
		if items[stored.Lane] || len(newLanes) > 0 && newLanes[letters(stored.Lane)] {
			s.related[stored.Lane] = true
		}
	}
	if len(newItems) == 0 || len(s.related) >= len(s.all) {
		return nil
	}
	return s.relateLanesOf(hostabi.RunsQuery{Items: &newItems})
}

func (s *storedLanes) relateLanesOf(query hostabi.RunsQuery) error {
	query.Newest = 1
	query.TimesOnly = true
	history, err := s.host.Runs(query)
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
		if err := s.relateLanesOf(hostabi.RunsQuery{Batch: batch}); err != nil {
			return nil, err
		}
	}
	if len(s.related) == known {
		return runs, nil
	}
	return s.readRelated()
}

func (s *storedLanes) readRelated() (hostabi.Runs, error) {
	history, err := s.host.Runs(hostabi.RunsQuery{Lanes: new(slices.Collect(maps.Keys(s.related)))})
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

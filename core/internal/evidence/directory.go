package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// directory is the names of a host's lanes.
type directory struct {
	// source answers from memory if the host sent its runs in place of their names.
	source   Source
	inMemory bool
	lanes    map[string]*entry
	imported *hostabi.Import
	// unavailable is the host's reason for having no history, if it has none.
	unavailable error
}

type entry struct {
	// storedAs holds the lane's names in the store, where an earlier program may have left one untrimmed.
	storedAs  []string
	lastStart hostabi.Instant
	runs      int
}

// LaneNames lists the lanes whose names start with a prefix, in order.
func (s Source) LaneNames(prefix string) ([]string, error) {
	d, err := s.readDirectory(hostabi.RunsQuery{Prefix: prefix})
	names := slices.Sorted(maps.Keys(d.lanes))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }), err
}

func (s Source) readDirectory(query hostabi.RunsQuery) (directory, error) {
	names := query
	names.NamesOnly = true
	reply, unavailable, err := s.askForRuns(names)
	if err == nil && len(reply.Lanes) == 0 && len(reply.Runs) == 0 {
		// A host that wraps another may pass on only the runs. Where there are none, asking again costs little.
		reply, unavailable, err = s.askForRuns(query)
	}
	d := directory{source: s, imported: reply.Import, unavailable: unavailable, lanes: make(map[string]*entry, len(reply.Lanes))}
	for _, lane := range reply.Lanes {
		d.add(lane)
	}
	for i := range reply.Runs {
		summary := hostabi.LaneSummary{Lane: reply.Runs[i].Lane, LastStartedAt: reply.Runs[i].StartedAt}
		if len(reply.Lanes) == 0 {
			summary.Runs = 1
		}
		d.add(summary)
	}
	if len(reply.Lanes) == 0 && len(reply.Runs) > 0 {
		d.source = s.over(reply)
		d.inMemory = true
	}
	return d, err
}

func (d directory) add(stored hostabi.LaneSummary) {
	name := request.LaneName(stored.Lane)
	lane := d.lanes[name]
	if lane == nil {
		lane = &entry{lastStart: stored.LastStartedAt}
		d.lanes[name] = lane
	}
	if !slices.Contains(lane.storedAs, stored.Lane) {
		lane.storedAs = append(lane.storedAs, stored.Lane)
	}
	lane.lastStart = max(lane.lastStart, stored.LastStartedAt)
	lane.runs += stored.Runs
}

// storedNames lists what some lanes are called in the store.
func (d directory) storedNames(lanes []string) *[]string {
	names := map[string]bool{}
	for _, lane := range lanes {
		for _, name := range d.lanes[lane].storedAs {
			names[name] = true
		}
	}
	return listOf(names)
}

// mostCounted bounds the lanes whose runs are counted for a suggestion. Chosen.
const mostCounted = 32

// busiestFirst lists the lanes that pass a test, so that of equally near ones the most used is suggested.
// Among very many, that is the most used of the latest.
func (d directory) busiestFirst(test func(lane string) bool) ([]string, error) {
	var lanes []string
	for name := range d.lanes {
		if test(name) {
			lanes = append(lanes, name)
		}
	}
	if len(lanes) < 2 {
		return lanes, nil
	}
	slices.SortFunc(lanes, func(a, b string) int {
		return cmp.Or(cmp.Compare(d.lanes[b].lastStart, d.lanes[a].lastStart), cmp.Compare(a, b))
	})
	latest := lanes[:min(len(lanes), mostCounted)]
	counted, err := d.source.readDirectory(hostabi.RunsQuery{Lanes: d.storedNames(latest), Count: true})
	runs := func(lane string) int { return request.Or(counted.lanes[lane], entry{}).runs }
	slices.SortFunc(latest, func(a, b string) int { return cmp.Or(runs(b)-runs(a), cmp.Compare(a, b)) })
	return lanes, err
}

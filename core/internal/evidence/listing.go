package evidence

import (
	"maps"
	"slices"

	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// pageSize is how many runs are in memory at once, unless one lane has more. They take a few megabytes.
const pageSize = 20_000

// Listing is what a reader should know of the history that was gone through.
type Listing struct {
	// Recorded has the Runs only of a lane that was asked for by name.
	Recorded
	// Unknown is that lane if it has no runs, and Nearest the recorded one that it may have meant.
	Unknown, Nearest string
}

// ListLane reads all of a lane.
func (s Source) ListLane(lane string) (Listing, error) {
	recorded, err := s.readerOf(lanename.Of(lane)).all()
	listing := Listing{Recorded: recorded}
	if err != nil || len(recorded.Runs) > 0 {
		return listing, err
	}
	listing.Unknown = lane
	d, err := s.readDirectory(hostabi.RunsQuery{})
	if err != nil {
		return listing, err
	}
	mistake, err := d.mistakeIn(lane, d.source.everyLane().untilNow())
	listing.Nearest = request.Or(mistake, Mistake{}).Lane()
	return listing, err
}

// Visit is shown a lane's runs, oldest first. It must copy any that it keeps.
type Visit func(lane string, runs []hostabi.Run)

// Pass is one way through every lane, in bounded memory.
type Pass struct {
	Listing

	// source answers from memory if one page held every run.
	source Source
	query  hostabi.RunsQuery
	page   hostabi.History
	// aliased lists the lanes that are stored under a name that is not their normal one, and so may span pages.
	aliased map[string][]string
	buffer  checked
}

// StartPass reads the first page.
func (s Source) StartPass() (p *Pass, err error) {
	p = &Pass{source: s, query: hostabi.RunsQuery{PageSize: pageSize}}
	p.page, p.Unavailable, err = s.askForRuns(p.query)
	if err != nil {
		return nil, err
	}
	p.Import = p.page.Import
	if hasNextPage(p.page) {
		return p, p.readNames()
	}
	p.source = s.over(p.page)
	return p, nil
}

// Each visits every lane that has a run. It can be called once.
func (p *Pass) Each(visit Visit) (err error) {
	isNew := func(lane string) bool { return lane > p.query.After && p.aliased[lane] == nil }
	for {
		p.Impossible += p.visitLanes(p.page.Runs, isNew, visit)
		last := lastLane(p.page.Runs)
		if !hasNextPage(p.page) || last <= p.query.After {
			break
		}
		p.query.After = last
		p.page, _, err = p.source.askForRuns(p.query)
		if err != nil {
			return err
		}
	}
	for _, lane := range slices.Sorted(maps.Keys(p.aliased)) {
		impossible, err := p.Revisit([]string{lane}, visit)
		if err != nil {
			return err
		}
		p.Impossible += impossible
	}
	return nil
}

// hasNextPage knows a full page by its shape too, since a host that wraps another may pass on only the runs.
func hasNextPage(page hostabi.History) bool {
	if page.More || len(page.Runs) < pageSize {
		return page.More
	}
	last := lastLane(page.Runs)
	return page.Runs[pageSize-1].Lane == last && page.Runs[len(page.Runs)-1].Lane == last
}

func lastLane(runs []hostabi.Run) (last string) {
	for i := range runs {
		if i == 0 || runs[i].Lane != runs[i-1].Lane {
			last = max(last, runs[i].Lane)
		}
	}
	return last
}

func (p *Pass) readNames() error {
	d, err := p.source.readDirectory(hostabi.RunsQuery{})
	p.source = d.source
	p.aliased = map[string][]string{}
	for name, lane := range d.lanes {
		if len(lane.storedAs) > 1 || lane.storedAs[0] != name {
			p.aliased[name] = lane.storedAs
		}
	}
	return err
}

// Revisit reads some lanes again, all at once, and counts their impossible runs.
func (p *Pass) Revisit(lanes []string, visit Visit) (impossible int, err error) {
	wanted := map[string]bool{}
	for _, lane := range lanes {
		wanted[lane] = true
		for _, name := range p.aliased[lane] {
			wanted[name] = true
		}
	}
	reply, _, err := p.source.askForRuns(hostabi.RunsQuery{Lanes: listOf(wanted)})
	return p.visitLanes(reply.Runs, func(lane string) bool { return wanted[lane] }, visit), err
}

// visitLanes checks the wanted lanes one at a time, in order of name.
func (p *Pass) visitLanes(stored []hostabi.Run, wanted func(lane string) bool, visit Visit) (impossible int) {
	parts := splitByLane(stored)
	for _, lane := range slices.Sorted(maps.Keys(parts)) {
		if !wanted(lane) {
			continue
		}
		p.buffer = checked{runs: p.buffer.runs[:0]}
		for _, part := range parts[lane] {
			p.buffer.add(part, p.source.now(), func(*hostabi.Run) bool { return true })
		}
		p.buffer.settle()
		impossible += len(p.buffer.impossible)
		if len(p.buffer.runs) > 0 {
			visit(lane, p.buffer.runs)
		}
	}
	return impossible
}

// splitByLane gives each lane's unbroken stretches of some runs, and copies none.
func splitByLane(runs []hostabi.Run) map[string][][]hostabi.Run {
	parts := map[string][][]hostabi.Run{}
	for len(runs) > 0 {
		end := 1
		for end < len(runs) && runs[end].Lane == runs[0].Lane {
			end++
		}
		lane := request.LaneName(runs[0].Lane)
		parts[lane] = append(parts[lane], runs[:end])
		runs = runs[end:]
	}
	return parts
}

// RunsOfItems reads the newest runs of some items in every lane.
func (s Source) RunsOfItems(items map[string]bool, most int) ([]hostabi.Run, error) {
	if len(items) == 0 {
		return nil, nil
	}
	recorded, err := s.everyLane().untilNow().ofItems(items).newest(most)
	return recorded.Runs, err
}

package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/request"
)

// readList checks the caller's list against the counts. In a list or a batch, runs in progress that
// have no name are the first items.
func (p *planner) readList() error {
	p.listed = p.args.Items
	remaining := p.args.RemainingItems
	if remaining != nil && *remaining < len(p.listed) {
		return request.Errorf(request.InvalidArgument,
			"%[1]s is %[3]d, but %[2]s lists %[4]d; list only what is left, or leave %[1]s out",
			request.Arg("remaining_items"), request.Arg("items"), *remaining, len(p.listed))
	}
	if len(elapsedOf(p.listed)) > 0 {
		if len(p.args.RunningMinutes) > 0 {
			return request.Errorf(request.InvalidArgument,
				"%s is given both for the question and in %s; give it only on each item that is running",
				request.Arg("running_minutes"), request.Arg("items"))
		}
		p.unplaced = nil
	}
	if len(p.unplaced) == 0 || len(p.listed) == 0 && p.args.Batch == "" {
		return nil
	}
	p.listed = slices.Clone(p.listed)
	next := 0
	for _, elapsed := range p.unplaced {
		for next < len(p.listed) && len(p.listed[next].After) > 0 {
			next++
		}
		if next == len(p.listed) {
			if remaining != nil && *remaining == len(p.listed) {
				break
			}
			p.listed = append(p.listed, request.Item{})
		}
		p.listed[next].RunningMinutes = new(elapsed / 60)
		next++
	}
	p.unplaced = nil
	return nil
}

func elapsedOf(listed []request.Item) (elapsed []float64) {
	for i := range listed {
		if minutes := listed[i].RunningMinutes; minutes != nil {
			elapsed = append(elapsed, seconds(minutes))
		}
	}
	return elapsed
}

// addListed adds the caller's items and the rest of a batch. A listed task is the item that it is on the board.
func (p *planner) addListed(onBoard map[string]int) error {
	lanes, err := p.addItemLanes()
	if err != nil {
		return err
	}
	p.Plan.Items = slices.Grow(p.Plan.Items, len(p.listed))
	for i := range p.listed {
		listed := &p.listed[i]
		index, isTask := onBoard[listed.Item]
		delete(onBoard, listed.Item)
		if !isTask {
			index = p.Plan.Add(p.piece)
			p.Plan.Items[index].Priority = listedPriority
		}
		p.itemOf = append(p.itemOf, index)

		item := &p.Plan.Items[index]
		item.Item = listed.Item
		item.Tags = listed.Tags
		item.GuessSeconds = cmp.Or(seconds(listed.GuessMinutes), item.GuessSeconds)
		if listed.Lane != "" {
			item.Lane = lanes[listed.Lane]
		}
		if listed.RunningMinutes != nil {
			item.Running = true
			item.Inferred = p.args.FinishedOnly
			item.Elapsed = seconds(listed.RunningMinutes)
		}
	}
	learned := p.addBatch()
	if err := p.addDependencies(); err != nil {
		return err
	}
	p.addLearnedDependencies(learned)
	return nil
}

// addDependencies turns the names in each item's after into items.
func (p *planner) addDependencies() error {
	if !p.Ordered {
		return nil
	}
	named := make(map[string][]int, len(p.Plan.Items))
	for i := range p.Plan.Items {
		if name := p.Plan.Items[i].Item; name != "" {
			named[name] = append(named[name], i)
		}
	}
	finished := p.finishedInBatch()
	for i := range p.listed {
		after := slices.Grow(p.Plan.Items[p.itemOf[i]].After, len(p.listed[i].After))
		for _, name := range p.listed[i].After {
			items := named[name]
			if len(items) > 1 {
				// All that wait for a shared name wait for one empty item, which waits for every item of that name.
				items = []int{p.Plan.Add(plan.Item{After: items})}
				named[name] = items
			}
			if len(items) == 0 && !finished[name] {
				return p.unknownName(i, name)
			}
			after = append(after, items...)
		}
		p.Plan.Items[p.itemOf[i]].After = after
	}
	if circle := p.Plan.Dependencies().Cycle(); circle != nil {
		return p.circleError(circle)
	}
	return nil
}

func (p *planner) unknownName(listed int, name string) error {
	var known []string
	for i := range p.Plan.Items {
		if other := p.Plan.Items[i].Item; other != "" && i != p.itemOf[listed] {
			known = append(known, other)
		}
	}
	fix := "list it too, or leave it out of after if it has ended"
	if nearest := request.Nearest(name, known); nearest != "" {
		fix = fmt.Sprintf("did you mean %.80q?", nearest)
	}
	return request.Errorf(request.InvalidArgument,
		"items[%d].after names %.80q, which is not among the items; %s", listed, name, fix)
}

func (p *planner) circleError(circle []int) error {
	const mostNamed = 12
	var names []string
	for _, index := range circle {
		item := &p.Plan.Items[index]
		if name := cmp.Or(item.Item, item.Label); name != "" {
			names = append(names, fmt.Sprintf("%.80q", name))
		}
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	return request.Errorf(request.InvalidArgument,
		"after goes in a circle, so none of these can start: %s after %s; remove one of those links",
		strings.Join(names, " after "), names[0])
}

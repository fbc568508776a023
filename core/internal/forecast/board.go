package forecast

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
)

// Board is a whole board's forecast. It covers the tasks that will get done with nobody stepping in.
type Board struct {
	// Finish is nil when there is no such task, and so is an assignee's spread.
	Finish    Spread
	Assignees map[string]Spread
	// Tasks has an entry for each of the board's tasks.
	Tasks []Timing
	// Chain indexes the task that most often ends last and, before it, those that it waits for longest.
	Chain []int
	// GiveUp is the chance that a task reaches its failure limit and waits for a person.
	GiveUp float64
}

// Timing is a task's median start and end, if it Finishes.
type Timing struct {
	Finishes   bool
	Start, End float64
}

// MakeBoard plays the board.
func MakeBoard(board *evidence.Board) Board {
	d := dispatcher{plan: newPlan(board, nil)}
	made := Board{Assignees: map[string]Spread{}, Tasks: make([]Timing, len(d.own))}
	var spreads []Spread
	groups := map[string]int{}
	for _, c := range d.own {
		if !c.finishes {
			continue
		}
		if made.Assignees[c.Assignee] == nil {
			groups[c.Assignee], spreads = len(spreads), append(spreads, make(Spread, d.paths))
			made.Assignees[c.Assignee] = spreads[len(spreads)-1]
		}
		c.group = groups[c.Assignee]
	}
	if len(spreads) == 0 {
		return made
	}
	starts, ends := make(Spread, len(d.own)*d.paths), make(Spread, len(d.own)*d.paths)
	endedLast := make([]int, len(d.all))
	for path := range d.paths {
		played := d.play(path)
		made.Finish = append(made.Finish, played.finish)
		if endedLast[played.last.order]++; played.gaveUp {
			made.GiveUp += 1 / float64(d.paths)
		}
		for i, c := range d.own {
			if c.finishes {
				spreads[c.group][path] = max(spreads[c.group][path], c.end)
			}
			starts[i*d.paths+path], ends[i*d.paths+path] = c.start, c.end
		}
	}
	for _, spread := range append(spreads, made.Finish) {
		slices.Sort(spread)
		spread.smooth()
	}
	for i, c := range d.own {
		made.Tasks[i] = Timing{c.finishes, median(starts[i*d.paths:][:d.paths]), median(ends[i*d.paths:][:d.paths])}
	}
	made.Chain = made.chainTo(board, slices.Index(d.own, d.all[slices.Index(endedLast, slices.Max(endedLast))]))
	return made
}

func median(values Spread) float64 {
	slices.Sort(values)
	return values.Quantile(0.5)
}

func (b Board) chainTo(board *evidence.Board, last int) []int {
	chain := []int{last}
	for waits := board.Tasks[last].Waits; len(waits) > 0; waits = board.Tasks[last].Waits {
		last = slices.MaxFunc(waits, func(x, y int) int { return cmp.Compare(b.Tasks[x].End, b.Tasks[y].End) })
		chain = append(chain, last)
	}
	slices.Reverse(chain)
	return chain
}

package forecast

import (
	"cmp"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/order"
)

// crew is one profile on one board.
type crew struct {
	// future is nil when no board has a run to go by.
	*future
	// stuck crews have no honest ETA. Their tasks take up slots until they reach the failure limit.
	stuck bool
	// A finished task goes to the reviewer with the chance handOff, and comes back with the chance sendBack.
	reviewer          *crew
	handOff, sendBack float64
	lengths           []lengthBand

	busy int
	// parked holds the tasks passed over while the crew was at its cap.
	parked Queue[*card]
}

// card is a task in a simulation.
type card struct {
	*evidence.Task
	crew, implementer *crew
	children          []*card
	// order is the task's place in the dispatcher's order over all boards.
	order int
	// starts says that the dispatcher will get to the task, and finishes that it will then get done.
	starts, finishes bool
	// left is what a running task may have left.
	left []attempt
	// group is the index of the finish that this task counts toward, or -1.
	group int
	progress
}

// plan is every board's open work, ready to be played.
type plan struct {
	evidence.Dispatch
	// own are the cards of the board that was asked about, by task index; all is in dispatch order.
	own, all []*card
	crews    []*crew
	paths    int
	pooled   *pace
}

// A board's simulation plays about playedTasks tasks in all, on at least fewestPaths paths. Chosen: a big
// board's finish is a sum of many runs, so it needs fewer paths, and 2,000 tasks take a tenth of a second.
const playedTasks, fewestPaths = 200_000, 64

// newPlan takes the tasks that released indexes to be unblocked now.
func newPlan(board *evidence.Board, released map[int]bool) *plan {
	p := &plan{Dispatch: board.Dispatch, pooled: newPace(board.PooledAttempts())}
	p.own = p.addBoard(board, released)
	for i := range board.Others {
		p.addBoard(&board.Others[i], nil)
	}
	order.Sort(p.all, func(a, b *card) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.CreatedAt, b.CreatedAt))
	})
	p.paths = min(max(playedTasks/max(len(p.all), 1), fewestPaths), paths)
	for i, c := range p.all {
		if c.order = i; c.Running {
			if c.crew.lengths == nil {
				c.crew.lengths = c.crew.bands()
			}
			c.left = survivors(c.crew.lengths, c.Elapsed, p.paths)
		}
	}
	return p
}

func (p *plan) addBoard(board *evidence.Board, released map[int]bool) []*card {
	crews := map[string]*crew{}
	cards, waits := make([]*card, len(board.Tasks)), make([]int, len(board.Tasks))
	var free []int
	for i := range board.Tasks {
		task := &board.Tasks[i]
		cards[i] = &card{Task: task, crew: p.crew(board, crews, task.Assignee), group: -1}
		cards[i].implementer = p.crew(board, crews, task.Implementer)
		if waits[i] = len(task.Waits); waits[i] == 0 {
			free = append(free, i)
		}
	}
	children := evidence.Children(board.Tasks)
	for ; len(free) > 0; free = free[1:] {
		c := cards[free[0]]
		if c.starts = c.crew.future != nil && (c.Hold == "" || c.Behind != "" || released[free[0]]); c.starts {
			p.all = append(p.all, c)
		}
		if c.finishes = c.starts && !c.crew.stuck; !c.finishes {
			continue
		}
		for _, child := range children[free[0]] {
			c.children = append(c.children, cards[child])
			if waits[child]--; waits[child] == 0 {
				free = append(free, child)
			}
		}
	}
	return cards
}

// crew models a profile from its own attempts, or from the whole board's when it has none.
func (p *plan) crew(board *evidence.Board, known map[string]*crew, profile string) *crew {
	if known[profile] != nil {
		return known[profile]
	}
	c, lane := &crew{}, p.pooled
	known[profile] = c
	if record := board.Records[profile]; record != nil {
		lane, c.stuck = cmp.Or(newPace(record.Attempts), lane), Stuck(record.Stats)
		if record.Reviewer != "" && !p.ReviewsByHand() {
			c.reviewer = p.crew(board, known, record.Reviewer)
			// One more hand-off that was approved keeps a task from coming back for ever.
			c.handOff = float64(record.HandedOff) / float64(max(record.Finished, 1))
			c.sendBack = min(float64(record.SentBack)/float64(record.HandedOff+1), 1-lowestRate)
		}
	}
	if lane != nil {
		c.future = lane.newFuture(uint64(len(p.crews)))
		p.crews = append(p.crews, c)
	}
	return c
}

// Stuck reports whether runs like these leave no honest ETA.
func Stuck(stats evidence.Stats) bool {
	var basis Basis
	basis.setRate(stats, nil)
	return stats.Streak >= stuckStreak || basis.Rate < lowestRate
}

package live

import (
	"slices"

	"github.com/eta/eta/core/internal/model"
)

const (
	// maxMarks keeps the state small, however often a run reports.
	maxMarks = 24
	// longestTodoList is the most todos that are taken for a plan's unlike steps. More are a count of like items.
	longestTodoList = 30
	// Reports closer than markGap seconds make one mark.
	markGap = 0.001
)

// countLog is when a run's count of done items moved. It is never changed once made, so copies may share it.
type countLog struct {
	Marks []model.Mark `json:"marks"`
}

// noteCount follows a change to the run's todos.
func (r *Run) noteCount(at float64) {
	if !r.countsItems() {
		r.private().CountLog = nil
		return
	}
	mark := model.Mark{Worked: r.worked(at) / second, Done: r.Tracking.TodoDone}
	marks := r.marks()
	last := &marks[len(marks)-1]
	switch {
	case mark.Done < last.Done || mark.Done == 0 && r.private().CountLog == nil:
		// Counting begins here: what came before was a set-up, or another phase.
		marks = []model.Mark{mark}
	case mark.Done == last.Done:
	case mark.Worked < last.Worked+2*markGap:
		last.Done = mark.Done
	default:
		marks = thinned(append(marks, mark))
	}
	r.private().CountLog = &countLog{marks}
}

// countsItems tells a count from an agent's short list of todos, which says much less.
func (r *Run) countsItems() bool {
	t := r.Tracking
	isPlan := !r.isBatch() && (len(t.Todos) > 0 || t.ToolCalls > 0 || r.isAgents())
	return t.TodoTotal > longestTodoList || t.TodoTotal > 0 && !isPlan
}

// marks gives a copy of at least one mark. The state has been in the host's hands, so marks out of order are left out.
func (r *Run) marks() (marks []model.Mark) {
	if kept := r.private().CountLog; kept != nil {
		for _, mark := range kept.Marks {
			possible := mark.Worked >= 0 && mark.Worked < never && mark.Done >= 0
			if possible && (len(marks) == 0 || follows(mark, marks[len(marks)-1])) {
				marks = append(marks, mark)
			}
		}
	}
	if len(marks) == 0 {
		return []model.Mark{{}}
	}
	return marks
}

func follows(mark, earlier model.Mark) bool {
	return mark.Done > earlier.Done && mark.Worked >= earlier.Worked+markGap
}

// thinned merges the two neighbouring intervals with the fewest items. It keeps the first, which may hold
// a set-up, and the last, which shows how often the run reports.
func thinned(marks []model.Mark) []model.Mark {
	if len(marks) <= maxMarks {
		return marks
	}
	around := func(at int) int { return marks[at+1].Done - marks[at-1].Done }
	least := 2
	for at := least; at < len(marks)-2; at++ {
		if around(at) < around(least) {
			least = at
		}
	}
	return slices.Delete(marks, least, least+1)
}

// count is empty for a run that counts no items.
func (r *Run) count() model.Count {
	marks := r.marks()
	if !r.countsItems() || marks[len(marks)-1].Done > r.Tracking.TodoTotal {
		return model.Count{}
	}
	return model.Count{Marks: marks, Total: r.Tracking.TodoTotal}
}

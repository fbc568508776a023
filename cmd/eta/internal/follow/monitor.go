package follow

import (
	"time"

	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/cmd/eta/internal/term"
)

// grace keeps work of a few seconds, or a batch that waits for a last item, from looking late. Chosen.
const grace = 30 * time.Second

// monitor decides when work looks late or stuck.
type monitor struct {
	deadline time.Time
	// promised is the 9-in-10 time of the first forecast that rested on enough runs. It stands in for a deadline.
	promised time.Time
}

// check gives no event while all is well. The item is the one that is stuck.
func (m *monitor) check(view term.Batch) (event notify.Event, item string) {
	for _, running := range view.Progress().Running {
		if running.Overdue {
			return notify.Stuck, running.Item
		}
	}
	if view.Answer.Status == "unbounded" {
		return notify.Stuck, ""
	}
	if m.isLate(view) {
		return notify.Late, ""
	}
	return "", ""
}

func (m *monitor) isLate(view term.Batch) bool {
	// There is one warning to give, so it is not spent on a forecast from a handful of runs.
	sound := view.Answer.Confidence == "normal"
	if !m.deadline.IsZero() {
		chance := view.Chance()
		return view.Now.After(m.deadline) || sound && chance != nil && *chance < 0.5
	}
	if m.promised.IsZero() && sound {
		_, m.promised = view.Range()
	}
	return !m.promised.IsZero() && view.Now.After(m.promised.Add(grace))
}

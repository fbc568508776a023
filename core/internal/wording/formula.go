package wording

import (
	"fmt"
	"math"
	"time"
)

// formulaDuration writes a length as hermes-eta does.
func formulaDuration(seconds float64) string {
	minutes := math.Round(seconds / minute)
	switch {
	case seconds == 0:
		return "0 s"
	case seconds < minute-0.5:
		return fmt.Sprintf("%.0f s", max(math.Round(seconds), 1))
	case minutes < 90:
		return fmt.Sprintf("%.0f min", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%.1f h", minutes/60)
	}
	return fmt.Sprintf("%.1f days", minutes/(24*60))
}

func (c calendar) formulaMoment(t time.Time) string {
	switch days := c.daysTo(t); {
	case days < 2:
		return c.moment(t)
	case days < week:
		return clock(t) + t.Format(" Mon Jan 2")
	}
	return clock(t) + t.Format(" Jan 2, 2006")
}

func (c calendar) span(likely, worst time.Time) string {
	switch {
	case c.daysTo(likely) != c.daysTo(worst):
		return fmt.Sprintf("Likely %s, %s at worst.", c.formulaMoment(likely), c.formulaMoment(worst))
	case clock(likely) == clock(worst):
		return fmt.Sprintf("Likely around %s.", c.formulaMoment(likely))
	}
	return fmt.Sprintf("Likely between %s and %s.", clock(likely), c.formulaMoment(worst))
}

package sim

import (
	"math"

	"github.com/eta/eta/core/internal/plan"
)

// calendar is a plan's calendar on one path.
type calendar struct {
	opens, tick, phase float64
	allowances         []allowance
	// room is how many whole runs may start now. When that is none, closedBy says why.
	room     float64
	closedBy plan.Limit
	// resumes is the end of the first stop at a usage window, or zero.
	resumes float64
}

type allowance struct {
	plan.Allowance
	// left may start before the next reset.
	left, reset float64
	// renewed says that it has been reset.
	renewed bool
	// averaged is set during a flow that spans too many of its periods to go through each.
	averaged bool
}

func newCalendar(given plan.Calendar) calendar {
	c := calendar{opens: given.Opens, tick: given.Tick}
	for _, each := range given.Allowances {
		c.allowances = append(c.allowances, allowance{Allowance: each})
	}
	return c
}

// begin starts a path whose first tick comes after a share of the time between two.
func (c *calendar) begin(share float64) {
	c.phase = float64(share * c.tick)
	c.resumes = 0
	c.room = math.Inf(1)
	for i := range c.allowances {
		a := &c.allowances[i]
		a.left = a.Left
		a.renewed = false
		a.reset = a.NextReset(0)
	}
}

// nextOpening is the first time from now on at which the schedule and the ticks let runs start.
func (c *calendar) nextOpening(now float64) float64 {
	if now < c.opens {
		now = c.opens
	}
	if c.tick == 0 {
		return now
	}
	return c.nextTick(now)
}

func (c *calendar) nextTick(earliest float64) float64 {
	// slack keeps a rounding error from missing the tick that was waited for.
	const slack = 1e-6
	next := c.phase + c.wholeTicks(earliest-c.phase-slack)
	if next < earliest+slack {
		return earliest
	}
	return next
}

// wholeTicks rounds a length up to the next tick.
func (c *calendar) wholeTicks(seconds float64) float64 {
	if c.tick == 0 {
		return seconds
	}
	return float64(math.Ceil(seconds/c.tick) * c.tick)
}

// refresh applies the resets that have passed, and reports whether there was no room and now is.
func (c *calendar) refresh(now float64) bool {
	wasClosed := c.room < 1
	c.applyResets(now)
	c.charge(0)
	return wasClosed && c.room >= 1
}

func (c *calendar) applyResets(now float64) {
	for i := range c.allowances {
		if a := &c.allowances[i]; a.reset <= now {
			a.left = a.Each
			a.renewed = true
			a.reset = a.NextReset(now)
		}
	}
}

// charge takes some starts from every allowance.
func (c *calendar) charge(starts float64) {
	c.room = math.Inf(1)
	for i := range c.allowances {
		a := &c.allowances[i]
		a.left -= starts
		c.room = min(c.room, a.left)
	}
}

// reopens is when every allowance that is used up has been reset, or +Inf if one will never have room.
func (c *calendar) reopens() float64 {
	var latest float64
	for i := range c.allowances {
		a := &c.allowances[i]
		if a.left >= 1 {
			continue
		}
		reset := a.reset
		if a.Each < 1 {
			reset = math.Inf(1)
		}
		if reset > latest {
			latest = reset
			c.closedBy = a.Limit
		}
	}
	return latest
}

// noteStop is for when a run waits for room. It passes over a wait for the daily cap alone.
func (c *calendar) noteStop() {
	if c.resumes > 0 {
		return
	}
	var atWindow bool
	var reopens float64
	for i := range c.allowances {
		if a := &c.allowances[i]; a.left < 1 {
			atWindow = atWindow || a.Limit == plan.UsageWindow
			reopens = max(reopens, a.reset)
		}
	}
	if atWindow {
		c.resumes = reopens
	}
}

// smallest is the fewest starts that any allowance gives a period.
func (c *calendar) smallest() float64 {
	smallest := math.Inf(1)
	for i := range c.allowances {
		smallest = min(smallest, c.allowances[i].Each)
	}
	return smallest
}

// tightest is the kind of the allowance that lets runs start at the lowest rate.
func (c *calendar) tightest() plan.Limit {
	tightest := &c.allowances[0]
	for i := range c.allowances {
		if a := &c.allowances[i]; a.rate() < tightest.rate() {
			tightest = a
		}
	}
	return tightest.Limit
}

func (a *allowance) rate() float64 { return a.Each / a.Period }

// flow is some starts that are made at a steady rate, and stop early at a time.
type flow struct{ from, until, starts, rate float64 }

// unhindered is when the flow ends and how many whole starts it makes, if nothing holds it back.
func (f flow) unhindered() (end, starts float64) {
	starts = min(f.starts, math.Floor(float64((f.until-f.from)*f.rate)))
	return min(f.from+starts/f.rate, f.until), starts
}

// A flow goes through at most about mostPeriods periods of an allowance, and beyond that takes its mean
// rate, which is wrong by one period at most. Chosen: a daily cap is exact for more than a year.
const mostPeriods = 400

// spend plays a flow through the allowances, and gives when it ends and how many starts it makes.
func (c *calendar) spend(f flow) (end, starts float64) {
	length := c.roughLength(f)
	for f.starts > 0 && f.from < f.until {
		c.applyResets(f.from)
		part, room := c.nextPart(f, length)
		made := min(f.starts, room, float64((part.until-f.from)*part.rate))
		for i := range c.allowances {
			if a := &c.allowances[i]; !a.averaged {
				a.left -= made
			}
		}
		starts += made
		f.starts -= made
		if f.starts > 0 && made == room {
			c.noteStop()
		}
		if f.starts > 0 {
			f.from = part.until
		} else {
			f.from = min(f.from+made/part.rate, part.until)
		}
	}
	for i := range c.allowances {
		c.allowances[i].left = math.Round(c.allowances[i].left)
	}
	return f.from, starts
}

// roughLength is how long a flow lasts if the slowest of its workers and the allowances sets its rate.
func (c *calendar) roughLength(f flow) float64 {
	length := f.starts / f.rate
	for i := range c.allowances {
		if a := &c.allowances[i]; f.starts > a.left {
			length = max(length, a.reset-f.from+(f.starts-a.left)/a.rate())
		}
	}
	return min(length, f.until-f.from)
}

// nextPart is the flow up to the next reset that it goes through, with the room that there is until then.
func (c *calendar) nextPart(f flow, length float64) (part flow, room float64) {
	room = math.Inf(1)
	for i := range c.allowances {
		a := &c.allowances[i]
		// The first period may be of any length and has an allowance of its own.
		a.averaged = a.renewed && length > float64(mostPeriods*a.Period)
		if a.averaged {
			f.rate = min(f.rate, a.rate())
		} else {
			f.until = min(f.until, a.reset)
			room = min(room, a.left)
		}
	}
	return f, room
}

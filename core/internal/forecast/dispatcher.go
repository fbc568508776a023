package forecast

import "math"

// progress is a card's state on one path.
type progress struct {
	waits, failures     int
	reviewing, sentBack bool
	ok, claimed         bool
	start, end          float64
}

// dispatcher plays a plan as Hermes would: at each tick it claims ready tasks in order, within the caps.
type dispatcher struct {
	*plan
	path           int
	draws          uint64
	running        Queue[*card]
	ready, reviews Queue[*card]
	round
}

// round is how the counted tasks went on one path.
type round struct {
	outcome
	last *card
	// gaveUp says that a task reached its failure limit. The path goes on as if it were unblocked at once.
	gaveUp          bool
	left, atWork    int
	idleSince       float64
	seconds, failed float64
}

func (d *dispatcher) play(path int) round {
	d.begin(path)
	phase := float64(middle(stratum(path, keyTick), paths) * d.IntervalSeconds)
	for now := phase; ; now = phase + float64(math.Ceil((d.running[0].rank-phase)/d.IntervalSeconds)*d.IntervalSeconds) {
		// The slack keeps a rounding error from putting a tick just before the end that it waits for.
		for len(d.running) > 0 && d.running[0].rank <= now+float64(now*1e-12) && d.left > 0 {
			d.end(d.running.Pop())
		}
		if d.tick(now); d.left == 0 || len(d.running) == 0 {
			break
		}
	}
	if d.seconds > 0 {
		d.failureDelay = float64((d.finish - d.queueDelay) * (d.failed / d.seconds))
	}
	return d.round
}

func (d *dispatcher) begin(path int) {
	d.path, d.draws, d.round = path, 0, round{}
	d.running, d.ready, d.reviews = d.running[:0], d.ready[:0], d.reviews[:0]
	for _, c := range d.crews {
		c.begin(path)
		c.busy, c.parked = 0, c.parked[:0]
	}
	for _, c := range d.all {
		c.progress = progress{waits: len(c.Waits), reviewing: c.Reviewing}
		if c.group >= 0 {
			d.left++
		}
		if c.Running {
			d.start(c, 0, c.crew.resume(c.left, c.order))
		} else if c.waits == 0 {
			d.offer(c)
		}
	}
}

// worker is who makes the card's next attempt.
func (c *card) worker() *crew {
	switch {
	case c.reviewing && c.Reviewing:
		return c.crew
	case c.reviewing:
		return c.implementer.reviewer
	case c.Reviewing:
		return c.implementer
	}
	return c.crew
}

func (d *dispatcher) offer(c *card) {
	if c.reviewing {
		d.reviews.Push(float64(c.order), c)
	} else {
		d.ready.Push(float64(c.order), c)
	}
}

// tick keeps one slot for a waiting review, which otherwise goes after the ready tasks.
func (d *dispatcher) tick(now float64) {
	d.claim(&d.reviews, now)
	for d.claim(&d.ready, now) || d.claim(&d.reviews, now) { //nolint:revive // claim does the work
	}
}

func (d *dispatcher) claim(queue *Queue[*card], now float64) bool {
	for len(*queue) > 0 && (d.MaxInProgress == 0 || len(d.running) < d.MaxInProgress) {
		order, c := queue.Pop()
		if worker := c.worker(); d.MaxInProgressPerProfile == 0 || worker.busy < d.MaxInProgressPerProfile {
			d.start(c, now, worker.next())
			return true
		}
		c.worker().parked.Push(order, c)
	}
	return false
}

func (d *dispatcher) start(c *card, now float64, run attempt) {
	if c.ok = run.ok && c.finishes; !c.claimed {
		c.claimed, c.start = true, now
	}
	c.worker().busy++
	d.running.Push(now+run.seconds, c)
	if c.group < 0 {
		return
	}
	if d.atWork++; d.atWork == 1 {
		d.queueDelay += now - d.idleSince
	}
	if d.seconds += run.seconds; !c.ok {
		d.failed, d.failures = d.failed+run.seconds, d.failures+1
	}
}

func (d *dispatcher) end(at float64, c *card) {
	worker := c.worker()
	if worker.busy--; len(worker.parked) > 0 {
		_, next := worker.parked.Pop()
		d.offer(next)
	}
	if c.group >= 0 {
		d.atWork, d.idleSince = d.atWork-1, at
	}
	switch {
	case !c.ok:
		d.fail(c)
	case c.reviewing && d.happens(c.implementer.sendBack):
		c.reviewing, c.sentBack = false, true
		d.offer(c)
	case !c.reviewing && (c.sentBack || d.happens(c.implementer.handOff)):
		c.reviewing = true
		d.offer(c)
	default:
		d.complete(c, at)
	}
}

func (d *dispatcher) fail(c *card) {
	limit := d.FailureLimit
	if c.MaxRetries > 0 {
		limit = c.MaxRetries
	}
	c.failures++
	// However high the limit is set, a stuck task is played only this often.
	const mostStuckAttempts = 10
	reached := c.ConsecutiveFailures+c.failures >= limit
	if d.gaveUp = d.gaveUp || reached && c.group >= 0; c.finishes || !reached && c.failures < mostStuckAttempts {
		d.offer(c)
	}
}

func (d *dispatcher) complete(c *card, at float64) {
	if c.end = at; c.group >= 0 {
		d.left, d.finish, d.last = d.left-1, at, c
	}
	for _, child := range c.children {
		if child.waits--; child.starts && child.waits == 0 {
			d.offer(child)
		}
	}
}

func (d *dispatcher) happens(chance float64) bool {
	d.draws++
	return chance > 0 && uniform(scramble((keyTick+d.draws)<<pathBits|uint64(d.path))) < chance
}

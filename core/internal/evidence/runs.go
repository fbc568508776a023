package evidence

import (
	"errors"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Recorded is run history that has passed the checks, oldest first.
type Recorded struct {
	Runs []hostabi.Run
	// Impossible counts the runs left out because they cannot be true, over the time that Runs cover.
	Impossible int
	// Unavailable is the host's reason for having no history, if it has none.
	Unavailable error
	Import      *hostabi.Import
	Usage       []hostabi.UsageReading
	// RunningSeconds are the host's runs in progress, unchecked.
	RunningSeconds []float64
}

// reader reads some runs, as far back as it is asked to. A host may ignore any part of a query, so the reader
// applies them all again: what it gives never depends on which parts the host honoured.
type reader struct {
	source Source
	query  hostabi.RunsQuery
	wanted func(*hostabi.Run) bool
	since  hostabi.Instant

	// The rest is from the host's latest reply.
	reply       hostabi.History
	unavailable error
	checked
	// knownAfter is the start after which the host has left out no run.
	knownAfter hostabi.Instant
}

// The two ends of time, for a reader that has no run yet and one that has them all.
const (
	endOfTime   hostabi.Instant = math.MaxFloat64
	startOfTime hostabi.Instant = -math.MaxFloat64
)

func (s Source) readerOf(lanes lanename.Group) *reader {
	wanted := func(run *hostabi.Run) bool { return lanes.Has(run.Lane) }
	return &reader{source: s, query: lanes.Query(), wanted: wanted, knownAfter: endOfTime}
}

// everyLane reads the runs of all lanes as one list.
func (s Source) everyLane() *reader { return s.readerOf(lanename.Group{}) }

func (r *reader) where(test func(*hostabi.Run) bool) *reader {
	earlier := r.wanted
	r.wanted = func(run *hostabi.Run) bool { return earlier(run) && test(run) }
	return r
}

func (r *reader) ofItems(items map[string]bool) *reader {
	r.query.Items = listOf(items)
	return r.where(func(run *hostabi.Run) bool { return items[run.Item] })
}

func (r *reader) ofBatch(batch string) *reader {
	r.query.Batch = batch
	return r.where(func(run *hostabi.Run) bool { return run.Batch == batch })
}

// untilNow is for a caller that does not count impossible runs. A question asked as of a past moment then skips all since.
func (r *reader) untilNow() *reader {
	r.query.Until = request.LatestEnd(r.source.now())
	return r
}

// andSince has the newest runs reach back at least to a time.
func (r *reader) andSince(start hostabi.Instant) *reader {
	r.since = max(start, 1) // zero would ask for no time at all
	if r.knownAfter >= r.since {
		r.knownAfter = endOfTime // what was read before does not reach that far
	}
	return r
}

// listOf is never null in JSON, which would ask for everything.
func listOf(names map[string]bool) *[]string {
	list := make([]string, 0, len(names))
	for name := range names {
		list = append(list, name)
	}
	slices.Sort(list)
	return &list
}

// all gives every run.
func (r *reader) all() (Recorded, error) {
	if r.knownAfter != startOfTime {
		if err := r.fetch(r.query); err != nil {
			return Recorded{}, err
		}
	}
	return r.recorded(r.runs, len(r.impossible)), nil
}

// spareRuns are asked for beyond those needed, so that a tie or an impossible run seldom costs a second query.
const spareRuns = 12

// newest gives that many of the newest runs, and any others that [reader.andSince] asked for.
// It gives fewer only when there are no more.
func (r *reader) newest(count int) (Recorded, error) {
	query := r.query
	query.Newest = count + spareRuns
	query.Pooled = query.Lane == ""
	query.Since = r.since
	for !r.knowsNewest(count) {
		if err := r.fetch(query); err != nil {
			return Recorded{}, err
		}
		query.Newest = 4 * max(query.Newest, len(r.reply.Runs))
	}
	return r.recorded(r.checked.newest(count, r.since)), nil
}

func (r *reader) knowsNewest(count int) bool {
	return r.knownAfter == startOfTime || len(r.runs) >= count && r.runs[len(r.runs)-count].StartedAt > r.knownAfter
}

func (r *reader) recorded(runs []hostabi.Run, impossible int) Recorded {
	return Recorded{
		Runs:           runs,
		Impossible:     impossible,
		Unavailable:    r.unavailable,
		Import:         r.reply.Import,
		Usage:          r.reply.Usage,
		RunningSeconds: r.reply.RunningSeconds,
	}
}

func (r *reader) fetch(query hostabi.RunsQuery) (err error) {
	r.reply, r.unavailable, err = r.source.askForRuns(query)
	if err != nil {
		return err
	}
	room := len(r.reply.Runs)
	r.checked = checked{runs: make([]hostabi.Run, 0, room)}
	r.add(r.reply.Runs, r.source.now(), r.wanted)
	r.settle()
	r.knownAfter = knownAfter(query, r.reply)
	return nil
}

// askForRuns gives a host that has no history an empty one, and its reason as unavailable.
func (s Source) askForRuns(query hostabi.RunsQuery) (reply hostabi.History, unavailable, err error) {
	reply, err = s.host.Runs(query)
	switch {
	case errors.Is(err, hostabi.ErrUnavailable):
		return hostabi.History{}, err, nil
	case err != nil:
		return hostabi.History{}, nil, hostError("run history", err)
	}
	return reply, nil, nil
}

// knownAfter is the start of the last run that Newest entitles the core to. Runs that tie with it may be missing.
func knownAfter(query hostabi.RunsQuery, reply hostabi.History) hostabi.Instant {
	// A host that wraps another may pass on only the runs.
	more := reply.More || len(reply.Runs) == query.Newest
	if query.Newest == 0 || !more || len(reply.Runs) < query.Newest {
		return startOfTime
	}
	starts := make([]hostabi.Instant, len(reply.Runs))
	for i := range reply.Runs {
		starts[i] = reply.Runs[i].StartedAt
	}
	slices.Sort(starts)
	return starts[len(starts)-query.Newest]
}

// checked sorts a host's runs into those that count and those that cannot be true.
type checked struct {
	runs []hostabi.Run
	// impossible holds the starts of the others.
	impossible []hostabi.Instant
}

func (c *checked) add(stored []hostabi.Run, now hostabi.Instant, wanted func(*hostabi.Run) bool) {
	for i := range stored {
		c.runs = append(c.runs, request.NormalRun(stored[i]))
		last := len(c.runs) - 1
		switch run := &c.runs[last]; {
		case !wanted(run):
			c.runs = c.runs[:last]
		case request.FlawOf(*run, now) != request.NoFlaw:
			c.impossible = append(c.impossible, run.StartedAt)
			c.runs = c.runs[:last]
		}
	}
}

// settle drops repeats and sorts, once every run has been added.
func (c *checked) settle() {
	c.runs = history.WithoutRepeats(c.runs)
	history.Sort(c.runs)
}

// newest cuts the runs as [reader.newest] says, and counts the impossible ones after the cut.
func (c *checked) newest(count int, since hostabi.Instant) (runs []hostabi.Run, impossible int) {
	if len(c.runs) < count {
		return c.runs, len(c.impossible)
	}
	runs = history.Newest(c.runs, count)
	from := runs[0].StartedAt
	if since != 0 && since <= from {
		from = since
		runs = history.StartedSince(c.runs, since)
	}
	for _, start := range c.impossible {
		if start >= from {
			impossible++
		}
	}
	return runs, impossible
}

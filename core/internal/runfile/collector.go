package runfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const maxNotes = 20

// collector turns records into runs.
type collector struct {
	options  Options
	now      hostabi.Instant
	zone     *time.Location
	counting string // "line" or "record"
	numbers  numbers
	moments  moments
	units    unitVotes
	result   Result
	origins  []origin // one for each of result.Runs
	held     []entry  // the first undecided entry and all after it, in order
	doubt    error    // why held[0] is undecided
	lanes    map[string]string
	names    map[string]string // items and batches
	tags     map[string]hostabi.Tags
	tagKeys  []string
	logBatch string // of a log that is one batch
	tool     string
	usable   bool
	nearest  *layout
	goTests  *goTests
	table    *table

	// These are for a [Log].
	following, replay, closing bool
	later                      bool // the replay has hidden a record
	passedOver                 []PassedOver
}

func newCollector(options Options, now time.Time, zone *time.Location) (*collector, error) {
	if options.DurationUnit != "" && request.UnitSeconds(options.DurationUnit) == 0 {
		return nil, request.Errorf(request.InvalidArgument, "--duration-unit must be ms, s, m, h or d, not %.60q", options.DurationUnit)
	}
	return &collector{
		options: options, now: hostabi.InstantOf(now), zone: cmp.Or(zone, time.UTC),
		numbers: numbers{told: options.DecimalMark != "", mark: map[string]byte{"point": '.', "comma": ','}[options.DecimalMark]},
		moments: moments{order: options.DateOrder},
		result:  Result{Runs: hostabi.Runs{}, Running: []Unfinished{}, Skipped: []Skip{}, Notes: []string{}},
		lanes:   map[string]string{},
		names:   map[string]string{},
		tags:    map[string]hostabi.Tags{},
	}, nil
}

// adopt takes note of a layout before its first record.
func (c *collector) adopt(l *layout) {
	if l.problem(c.options) != nil {
		if c.nearest == nil || l.likeness() > c.nearest.likeness() {
			c.nearest = l
		}
		return
	}
	c.usable, c.tool = true, cmp.Or(c.tool, l.tool.name)
	var used []string
	for r := range namedRoles {
		if i := l.column[r]; i >= 0 && (r != end || l.column[duration] < 0 || l.column[start] < 0) && (r != lane || c.options.Lane == "") {
			used = append(used, fmt.Sprintf("%s from %.60q", r, strings.TrimSpace(l.names[i])))
		}
	}
	c.note("read " + strings.Join(used, ", "))
	if l.tooManyTags {
		c.note(fmt.Sprintf("over %d further columns are too many for tags; --tag-column chooses some", hostabi.MaxTags))
	}
	if l.column[outcome] < 0 {
		c.note("runs with no outcome column count as successes; --outcome-column names one")
	}
}

func (c *collector) add(r record, at int) (err error) {
	c.result.Rows++
	e := newEntry(r, at)
	switch {
	case e.verdict == unreadable:
		return c.explain(e, &fault{outcome, r.get(outcome), errors.New("is not a known outcome; write success, failure or cancelled, " +
			"call a column of exit codes exit_code, or pass --outcome-column none")})
	case e.verdict > unreadable:
		c.skip(e.verdict, at)
		if c.following {
			c.nameSkipped(r, &e)
			c.passOver(e)
		}
		return nil
	case strings.ContainsRune(e.lane, '\uFFFD') && !r.tool.own && c.options.Lane == "":
		return c.explain(e, &fault{lane, e.lane, errors.New("is not UTF-8; save the file as UTF-8, or name the lane with --lane")})
	}
	e.lane = c.laneName(e.lane, r.tool.own)
	c.settleNames(r, &e)
	e.tags, err = c.tagsOf(r, at)
	if err != nil {
		return err
	}
	if len(c.held) == 0 {
		return c.convert(e)
	}
	return c.hold(e)
}

// hold queues e behind an undecided entry, and tries the queue again if e settled something.
func (c *collector) hold(e entry) error {
	mark, order := c.numbers.mark, c.moments.order
	if _, f := c.timing(e); f != nil && !f.undecided() {
		return c.explain(e, f)
	}
	c.held = append(c.held, e.detached())
	if mark == c.numbers.mark && order == c.moments.order {
		return nil
	}
	held := c.held
	c.held = nil
	for i, e := range held {
		if err := c.convert(e); err != nil {
			return err
		}
		if len(c.held) > 0 {
			c.held = held[i:]
			break
		}
	}
	return nil
}

// detached copies the entry's text, so that it does not keep its whole line in memory.
func (e entry) detached() entry {
	for _, text := range []*string{&e.start, &e.end, &e.duration, &e.guess} {
		*text = strings.Clone(*text)
	}
	return e
}

func (c *collector) convert(e entry) error {
	t, f := c.timing(e)
	if f != nil && f.undecided() {
		t, f = c.timing(e) // the entry's own later cell may have settled it
	}
	switch {
	case f != nil && f.undecided():
		c.held, c.doubt = append(c.held, e.detached()), c.explain(e, f)
	case f != nil:
		return c.explain(e, f)
	case e.verdict == running && e.start == "":
		c.skip(noStart, e.at)
	case !e.verdict.finished():
		c.result.Running = append(c.result.Running, Unfinished{
			Lane: e.lane, StartedAt: t.start, Queued: e.verdict == queued, Item: e.item, Tags: e.tags, Batch: e.batch,
		})
	default:
		c.keep(e, t)
	}
	return nil
}

// laneName applies the lane options, and shares one string among a lane's runs.
func (c *collector) laneName(text string, exact bool) string {
	name, known := c.lanes[text]
	if !known {
		if name = text; !exact {
			name = norm.NFC.String(text)
		}
		name = request.LaneName(cmp.Or(c.options.Lane, name, c.options.DefaultLane))
		name = strings.Clone(request.LaneName(c.options.LanePrefix + name))
		c.lanes[strings.Clone(text)] = name
	}
	return name
}

func (c *collector) skip(why verdict, at int) {
	skip := why.skip()
	i := slices.IndexFunc(c.result.Skipped, func(s Skip) bool { return s.Code == skip.Code })
	if i < 0 {
		i, skip.First = len(c.result.Skipped), c.place(at)
		c.result.Skipped = append(c.result.Skipped, skip)
	}
	c.result.Skipped[i].Count++
}

func (c *collector) note(text string) {
	if len(c.result.Notes) < maxNotes && !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}

func (c *collector) place(at int) string { return fmt.Sprintf("%s %d", c.counting, at) }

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
	options    Options
	now        hostabi.Instant
	zone       *time.Location
	counting   string // "line" or "record"
	line       int    // of the record at hand, where records are counted
	numbers    numbers
	moments    moments
	units      unitVotes
	result     Result
	origins    []origin // one for each of result.Runs
	held       []entry  // the first undecided entry and all after it, in order
	doubt      error    // why held[0] is undecided
	lanes      map[string]string
	names      map[string]string // items and batches
	tags       map[string]hostabi.Tags
	tagKeys    []string
	logBatch   string // of a log that is one batch
	tool       string
	usable     bool
	nearest    *layout
	candidates candidates
	odd        unreadables
	unnamed    unnamedOutcomes
	gaps       []gaps
	hollow     []choice // found by an earlier reading
	seen       map[runKey]bool
	goTests    *goTests
	table      *table
	workflows  *workflows

	// These are for a [Log].
	following, replay, closing bool
	later                      bool // the replay has hidden a record
	passedOver                 []PassedOver
}

func newCollector(options Options, now time.Time, zone *time.Location) (*collector, error) {
	if options.DurationUnit != "" && request.UnitSeconds(options.DurationUnit) == 0 {
		return nil, request.Errorf(request.InvalidArgument, "%s must be ms, s, m, h or d, not %.60q",
			request.Arg("duration_unit"), options.DurationUnit)
	}
	return &collector{
		options: options, now: hostabi.InstantOf(now), zone: cmp.Or(zone, time.UTC),
		numbers: numbers{told: options.DecimalMark != "", mark: map[string]byte{"point": '.', "comma": ','}[options.DecimalMark]},
		moments: moments{order: options.DateOrder, told: options.DateOrder != ""},
		result:  Result{Runs: hostabi.Runs{}, Running: []Unfinished{}, Skipped: []Skip{}, Notes: []string{}},
		seen:    map[runKey]bool{},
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
	c.passOverHollow(l)
	var used []string
	for r := range namedRoles {
		if i := l.column[r]; i >= 0 && (r != end || l.column[duration] < 0 || l.column[start] < 0) && (r != lane || c.options.Lane == "") {
			used = append(used, fmt.Sprintf("%s from %.60q", r, l.nameOf(r)))
		}
	}
	c.note("read " + strings.Join(used, ", "))
	if l.tooManyTags {
		c.note(fmt.Sprintf("over %d further columns are too many for tags; %s chooses some", hostabi.MaxTags, tagOption()))
	}
	if l.column[outcome] < 0 {
		c.note("runs with no outcome column count as successes; " + outcome.option() + " names one")
	}
}

func (c *collector) add(r record, at int) {
	c.result.Rows++
	if c.result.Rows == 1 && c.usable {
		r.members().eachValue("", 0, c.notice)
	}
	r, v := c.outcomeOf(r)
	e := newEntry(r, v, at)
	e.line = c.line
	if v.finished() {
		c.weighRivals(r, e)
		c.lookForOutcomes(r)
	}
	if c.following && e.verdict >= unreadable {
		c.nameSkipped(r, &e)
	}
	switch {
	case e.verdict == unreadable:
		c.setAside(e, outcomeFault(r))
		return
	case e.verdict > unreadable:
		c.count(r.skip(e.verdict), func() string { return c.place(at) })
		c.passOver(e)
		return
	case strings.ContainsRune(e.lane, '\uFFFD') && !r.tool.own && c.options.Lane == "":
		c.setAside(e, &fault{lane, e.lane, errors.New("is not UTF-8; save the file as UTF-8, or name the lane with " + request.Arg("lane"))})
		return
	}
	if _, noted := c.lanes[""]; !noted && e.lane == "" && r.column[lane] >= 0 && c.tool == "" && c.options.Lane == "" {
		c.note(fmt.Sprintf("runs with no text in column %.60q are in lane %.60q; %s names another column",
			r.nameOf(lane), c.laneName("", false), lane.option()))
	}
	e.lane = c.workflowLane(r, c.laneName(e.lane, r.tool.own))
	if e.note != "" {
		c.note(e.note)
	}
	c.settleNames(r, &e)
	tags, err := c.tagsOf(r)
	e.tags = tags
	switch {
	case err != nil:
		c.result.Rows--
		c.addUnreadable(at, err)
	case len(c.held) == 0:
		c.convert(e)
	default:
		c.hold(e)
	}
}

// hold queues e behind an undecided entry, and tries the queue again if e settled something.
func (c *collector) hold(e entry) {
	mark, order, clock := c.numbers.mark, c.moments.order, c.units.clock
	if _, f := c.timing(e); f != nil && !f.undecided() {
		c.setAside(e, f)
	} else {
		c.held = append(c.held, e.detached())
	}
	if mark == c.numbers.mark && order == c.moments.order && clock == c.units.clock {
		return
	}
	held := c.held
	c.held = nil
	for i, e := range held {
		c.convert(e)
		if len(c.held) > 0 {
			c.held = held[i:]
			break
		}
	}
}

// detached copies the entry's text, so that it does not keep its whole line in memory.
func (e entry) detached() entry {
	for _, text := range []*string{&e.start, &e.end, &e.duration, &e.guess} {
		*text = strings.Clone(*text)
	}
	return e
}

func (c *collector) convert(e entry) {
	t, f := c.timing(e)
	if f != nil && f.undecided() {
		t, f = c.timing(e) // the entry's own later cell may have settled it
	}
	switch {
	case f != nil && f.undecided():
		c.held, c.doubt = append(c.held, e.detached()), c.explain(e, f)
	case f != nil:
		c.setAside(e, f)
	case e.verdict == running && e.start == "":
		c.skip(noStart, e.at)
	case !e.verdict.finished():
		c.keepUnfinished(e, t)
	default:
		c.keep(e, t)
	}
}

func (c *collector) keepUnfinished(e entry, t timing) {
	run := Unfinished{Lane: e.lane, StartedAt: t.start, Queued: e.verdict == queued, Item: e.item, Tags: e.tags, Batch: e.batch}
	if e.waiting == "" {
		c.result.Running = append(c.result.Running, run)
		return
	}
	tasks := arrayTasks(e.waiting, maxPlaces-len(c.result.Running))
	if tasks == nil {
		c.note("a list of an array's waiting tasks is cut short or too long, and counts as one; sacct -P --array prints a line for each")
		tasks = []string{run.Item}
	}
	c.result.Rows += len(tasks) - 1
	for _, task := range tasks {
		if c.options.ItemColumn == "" {
			run.Item = task
		}
		c.result.Running = append(c.result.Running, run)
	}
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
	c.count(why.skip(), func() string { return c.place(at) })
}

func (c *collector) count(skip Skip, place func() string) {
	i := slices.IndexFunc(c.result.Skipped, func(s Skip) bool { return s.Reason == skip.Reason })
	if i < 0 {
		i = len(c.result.Skipped)
		skip.First = place()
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

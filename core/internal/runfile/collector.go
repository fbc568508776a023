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
	"github.com/eta/eta/core/internal/runfile/formats"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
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
	numbers    parse.Numbers
	moments    parse.Moments
	units      unitVotes
	result     Result
	origins    []origin       // one for each of result.Runs
	held       []record.Entry // the first undecided entry and all after it, in order
	doubt      error          // why held[0] is undecided
	lanes      map[string]string
	names      map[string]string // items and batches
	tags       map[string]hostabi.Tags
	tagKeys    []string
	logBatch   string         // of a log that is one batch
	tool       string         // the name of the format, if it is a known program's
	usable     bool           // some layout has had the columns that a run needs
	nearest    *record.Layout // of the others, the one that looks most like a header
	candidates candidates
	unreadable unreadables
	unnamed    unnamedOutcomes
	gaps       []gaps
	sparse     []choice // found by an earlier reading
	seen       map[runKey]bool
	goTests    *goTests
	table      *syntax.Table
	workflows  formats.Workflows

	// These are for a [Log].
	following  bool // the file may still grow
	replay     bool // what happens after now is hidden
	closing    bool // the file is over, and may end in half a record
	later      bool // the replay has hidden a record
	passedOver []PassedOver
}

func newCollector(options Options, now time.Time, zone *time.Location) (*collector, error) {
	if options.DurationUnit != "" && request.UnitSeconds(options.DurationUnit) == 0 {
		return nil, request.Errorf(request.InvalidArgument, "%s must be ms, s, m, h or d, not %.60q",
			request.Arg("duration_unit"), options.DurationUnit)
	}
	return &collector{
		options: options, now: hostabi.InstantOf(now), zone: cmp.Or(zone, time.UTC),
		numbers: parse.Numbers{Told: options.DecimalMark != "", Mark: map[string]byte{"point": '.', "comma": ','}[options.DecimalMark]},
		moments: parse.Moments{Order: options.DateOrder, Told: options.DateOrder != ""},
		result:  Result{Runs: hostabi.Runs{}, Running: []Unfinished{}, Skipped: []Skip{}, Notes: []string{}},
		seen:    map[runKey]bool{},
		lanes:   map[string]string{},
		names:   map[string]string{},
		tags:    map[string]hostabi.Tags{},
	}, nil
}

// adopt takes note of a layout before its first record.
func (c *collector) adopt(l *record.Layout) {
	if l.Problem() != nil {
		if c.nearest == nil || l.HeaderScore() > c.nearest.HeaderScore() {
			c.nearest = l
		}
		return
	}
	c.usable = true
	c.tool = cmp.Or(c.tool, l.Tool.Name)
	c.passOverSparse(l)
	var used []string
	for r := range record.NamedRoles {
		isSpareEnd := r == record.End && l.Column[record.Duration] >= 0 && l.Column[record.Start] >= 0
		isReplacedLane := r == record.Lane && c.options.Lane != ""
		if l.Column[r] >= 0 && !isSpareEnd && !isReplacedLane {
			used = append(used, fmt.Sprintf("%s from %.60q", r, l.NameOf(r)))
		}
	}
	c.note("read " + strings.Join(used, ", "))
	if l.TooManyTags {
		c.note(fmt.Sprintf("over %d further columns are too many for tags; %s chooses some", hostabi.MaxTags, record.TagOption()))
	}
	if l.Column[record.Outcome] < 0 {
		c.note("runs with no outcome column count as successes; " + record.Outcome.Option() + " names one")
	}
}

func (c *collector) add(r record.Record, at int) {
	c.result.Rows++
	if c.result.Rows == 1 && c.usable {
		r.Members().EachValue("", 0, c.noteCandidate)
	}
	r, v := c.outcomeOf(r)
	e := record.NewEntry(r, v, at)
	e.Line = c.line
	if v.Finished() {
		c.weighAlternatives(r, e)
		c.lookForOutcomes(r)
	}
	if c.following && e.Outcome >= outcome.Unreadable {
		c.nameSkipped(r, &e)
	}
	switch {
	case e.Outcome == outcome.Unreadable:
		c.setAside(e, outcomeFault(r))
		return
	case e.Outcome > outcome.Unreadable:
		c.count(skipOf(r, e.Outcome), func() string { return c.place(at) })
		c.passOver(e)
		return
	case strings.ContainsRune(e.Lane, '\uFFFD') && !r.Tool.IsEta && c.options.Lane == "":
		cause := errors.New("is not UTF-8; save the file as UTF-8, or name the lane with " + request.Arg("lane"))
		c.setAside(e, &fault{record.Lane, e.Lane, cause})
		return
	}
	if _, noted := c.lanes[""]; !noted && e.Lane == "" && r.Column[record.Lane] >= 0 && c.tool == "" && c.options.Lane == "" {
		c.note(fmt.Sprintf("runs with no text in column %.60q are in lane %.60q; %s names another column",
			r.NameOf(record.Lane), c.laneName("", false), record.Lane.Option()))
	}
	e.Lane = c.laneOf(r, e.Lane)
	if e.Note != "" {
		c.note(e.Note)
	}
	c.settleNames(r, &e)
	tags, err := c.tagsOf(r)
	e.Tags = tags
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
func (c *collector) hold(e record.Entry) {
	mark, order, clock := c.numbers.Mark, c.moments.Order, c.units.clock
	if _, f := c.timing(e); f != nil && !f.undecided() {
		c.setAside(e, f)
	} else {
		c.held = append(c.held, e.Detached())
	}
	if mark == c.numbers.Mark && order == c.moments.Order && clock == c.units.clock {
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

func (c *collector) convert(e record.Entry) {
	t, f := c.timing(e)
	if f != nil && f.undecided() {
		t, f = c.timing(e) // the entry's own later cell may have settled it
	}
	switch {
	case f != nil && f.undecided():
		c.held = append(c.held, e.Detached())
		c.doubt = c.explain(e, f)
	case f != nil:
		c.setAside(e, f)
	case e.Outcome == outcome.Running && e.Start == "":
		c.skip(outcome.NoStart, e.At)
	case !e.Outcome.Finished():
		c.keepUnfinished(e, t)
	default:
		c.keep(e, t)
	}
}

func (c *collector) keepUnfinished(e record.Entry, t timing) {
	run := Unfinished{Lane: e.Lane, StartedAt: t.start, Queued: e.Outcome == outcome.Queued, Item: e.Item, Tags: e.Tags, Batch: e.Batch}
	if e.Waiting == "" {
		c.result.Running = append(c.result.Running, run)
		return
	}
	tasks := formats.ArrayTasks(e.Waiting, request.MaxItems-len(c.result.Running))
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

func (c *collector) laneOf(r record.Record, text string) string {
	name := c.laneName(text, r.Tool.IsEta)
	if c.options.LaneColumn != "" {
		return name
	}
	return c.workflows.LaneOf(r, name, func(file string) string { return c.laneName(file, false) })
}

// laneName applies the lane options, and shares one string among a lane's runs.
func (c *collector) laneName(text string, exact bool) string {
	name, known := c.lanes[text]
	if !known {
		name = text
		if !exact {
			name = norm.NFC.String(text)
		}
		name = request.LaneName(cmp.Or(c.options.Lane, name, c.options.DefaultLane))
		name = strings.Clone(request.LaneName(c.options.LanePrefix + name))
		c.lanes[strings.Clone(text)] = name
	}
	return name
}

func (c *collector) note(text string) {
	if len(c.result.Notes) < maxNotes && !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}

func (c *collector) place(at int) string { return fmt.Sprintf("%s %d", c.counting, at) }

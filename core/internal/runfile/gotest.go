package runfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/hostabi"
)

const (
	goTestFormat = "go test -json"
	goTestLane   = "go test"
	goActions    = " start run pause cont pass fail skip bench output attr artifacts build-output build-fail "
)

// goTests pairs the events of go test -json into runs: of top-level tests, or of packages.
type goTests struct {
	collector *collector
	layout    *record.Layout
	byPackage bool
	open      []*goPackage
	// tests reads the same events by test, until a package other than the first shows.
	tests *goTests
	first string
}

// goPackage is a package whose end has not been read.
type goPackage struct {
	goWork
	tests  []*goWork
	runs   []int // its tests' places among the collector's runs
	cached bool
}

type goWork struct {
	name     string
	since    string // the time of the event that started or resumed it
	at       int
	paused   bool
	subtests bool
}

func isGoEvent(r record.Record) bool {
	return parse.Among(goActions, r.Named("action")) && slices.Contains(r.Names, "Action") &&
		(r.Has("package") || r.Has("importpath") || r.Has("test"))
}

// isGoEventLine is isGoEvent before the format is known.
func isGoEventLine(line []byte) bool {
	var event struct{ Action, Package, ImportPath, Test string }
	if json.Unmarshal(line, &event) != nil || !bytes.Contains(line, []byte(`"Action"`)) {
		return false
	}
	return parse.Among(goActions, event.Action) && event.Package+event.ImportPath+event.Test != ""
}

func newGoTests(c *collector) *goTests {
	unit := strings.ToLower(c.options.ItemColumn)
	g := &goTests{collector: c, byPackage: unit == "package" || unit == "" && c.following}
	g.layout = Options{DurationUnit: "s"}.layout([]string{"Time", "Elapsed"})
	c.usable = true
	c.tool = goTestFormat
	return g
}

func (c *collector) addGoEvent(event record.Record, at int) {
	if c.goTests == nil {
		c.goTests = newGoTests(c)
		c.goTests.first = event.Named("package")
		if c.following && c.options.ItemColumn == "" {
			c.goTests.tests = c.byTest()
		}
	}
	g := c.goTests
	if g.tests != nil && event.Named("package") != g.first && !c.replayHides(event.Named("time")) {
		g.tests = nil
	}
	if g.tests != nil {
		g.tests.add(event, at)
	}
	g.add(event, at)
}

// byTest reads tests into a collector of their own.
func (c *collector) byTest() *goTests {
	options := c.options
	options.ItemColumn = "Test"
	twin, _ := newCollector(options, c.now.Time(), c.zone) // the options have been checked
	twin.following = c.following
	twin.replay = c.replay
	twin.counting = c.counting
	twin.goTests = newGoTests(twin)
	return twin.goTests
}

func (g *goTests) add(event record.Record, at int) {
	c := g.collector
	name, when := event.Named("package"), event.Named("time")
	if strings.HasPrefix(event.Named("action"), "build-") || c.replayHides(when) {
		return
	}
	if c.logBatch == "" && when != "" {
		c.logBatch = "gotest-" + request.Digest(when+" "+name)
	}
	i := slices.IndexFunc(g.open, func(p *goPackage) bool { return p.name == name })
	if i < 0 {
		i = len(g.open)
		g.open = append(g.open, &goPackage{goWork: goWork{name: name, since: when, at: at}})
	}
	pkg := g.open[i]
	switch {
	case event.Named("test") != "" && g.byPackage:
	case event.Named("test") != "":
		g.addTestEvent(pkg, event, at)
	case goOutcome(event) != outcome.Running:
		g.open = slices.Delete(g.open, i, i+1)
		g.endPackage(pkg, event, at)
	default:
		output := event.Named("output")
		pkg.cached = pkg.cached || strings.HasPrefix(output, "ok ") && strings.Contains(output, "\t(cached)")
	}
}

func goOutcome(event record.Record) outcome.Outcome {
	switch event.Named("action") {
	case "pass":
		return outcome.Succeeded
	case "fail":
		return outcome.Failed
	case "skip":
		return outcome.NeverRan
	}
	return outcome.Running
}

func (g *goTests) addTestEvent(pkg *goPackage, event record.Record, at int) {
	name, _, isSubtest := strings.Cut(event.Named("test"), "/")
	action := event.Named("action")
	i := slices.IndexFunc(pkg.tests, func(test *goWork) bool { return test.name == name })
	switch {
	case strings.HasPrefix(name, "Benchmark"): // it has no closing event
	case i < 0 && isSubtest:
	case i < 0 && action == "run":
		pkg.tests = append(pkg.tests, &goWork{name: name, since: event.Named("time"), at: at})
	case i < 0 && goOutcome(event) != outcome.Running:
		g.endTest(pkg, &goWork{name: name}, event, at)
	case i < 0:
	case isSubtest:
		pkg.tests[i].subtests = true
	case action == "pause" || action == "cont":
		pkg.tests[i].paused = action == "pause"
		pkg.tests[i].since = event.Named("time")
	case goOutcome(event) != outcome.Running:
		test := pkg.tests[i]
		pkg.tests = slices.Delete(pkg.tests, i, i+1)
		g.endTest(pkg, test, event, at)
	}
}

func (g *goTests) endTest(pkg *goPackage, test *goWork, event record.Record, at int) {
	e := g.entry(pkg, test, goOutcome(event), at)
	e.End, e.Duration = event.Named("time"), event.Named("elapsed")
	if test.subtests && test.since != "" { // Elapsed leaves out those that ran in parallel
		e.Duration = longerOf(e.Duration, e.Start, e.End)
	}
	g.keep(pkg, e)
}

// longerOf gives elapsed, or nothing if the time from start to end is longer and should count.
func longerOf(elapsed, start, end string) string {
	seconds, _ := strconv.ParseFloat(strings.Replace(elapsed, ",", ".", 1), 64)
	from, startErr := time.Parse(time.RFC3339, start)
	to, endErr := time.Parse(time.RFC3339, end)
	if startErr != nil || endErr != nil || math.Floor(to.Sub(from).Seconds()*100)/100 <= seconds {
		return elapsed
	}
	return ""
}

func (g *goTests) endPackage(pkg *goPackage, event record.Record, at int) {
	if g.byPackage {
		e := g.entry(pkg, &pkg.goWork, goOutcome(event), at)
		e.End = event.Named("time")
		if e.Start == e.End { // before Go 1.20 no event marks the start
			e.Start, e.Duration = "", event.Named("elapsed")
		}
		switch {
		case pkg.cached:
			e.Outcome = outcome.Cached
		case event.Named("failedbuild") != "":
			e.Outcome = outcome.NotBuilt
		}
		g.keep(pkg, e)
		return
	}
	for _, test := range pkg.tests { // cut short by a panic, a timeout or a signal
		e := g.entry(pkg, test, outcome.Cancelled, at)
		if !test.paused && goOutcome(event) == outcome.Failed {
			e.Outcome, e.End = outcome.Failed, event.Named("time")
		}
		g.keep(pkg, e)
	}
	for _, run := range pkg.runs {
		g.collector.origins[run].cached = pkg.cached
	}
}

func (g *goTests) entry(pkg *goPackage, work *goWork, v outcome.Outcome, at int) record.Entry {
	c := g.collector
	lane := cmp.Or(pkg.name, goTestLane)
	if g.byPackage {
		lane = goTestLane
	}
	return record.Entry{
		Layout: g.layout, At: at, Line: c.line, Outcome: v, Source: "import", Start: work.since,
		Lane: c.laneName(lane, false), Item: c.sharedName(work.name), Batch: c.logBatch,
	}
}

func (g *goTests) keep(pkg *goPackage, e record.Entry) {
	c := g.collector
	c.result.Rows++
	if e.Outcome.Finished() && (e.End == "" || e.Start == "" && e.Duration == "") {
		e.Outcome = outcome.NoStart
	}
	if !e.Outcome.Finished() {
		c.skip(e.Outcome, e.At)
		c.passOver(e)
		return
	}
	before := len(c.origins)
	c.convert(e)
	if len(c.origins) > before {
		pkg.runs = append(pkg.runs, before)
	}
}

// unfinished gives what has started and not ended.
func (g *goTests) unfinished() (list []Unfinished) {
	for _, pkg := range g.open {
		works := pkg.tests
		if g.byPackage {
			works = []*goWork{&pkg.goWork}
		}
		for _, work := range works {
			since, err := time.Parse(time.RFC3339, work.since)
			if err != nil {
				continue
			}
			e := g.entry(pkg, work, outcome.Running, work.at)
			list = append(list, Unfinished{
				Lane: e.Lane, StartedAt: hostabi.InstantOf(since), Queued: work.paused, Item: e.Item, Batch: e.Batch,
			})
		}
	}
	return list
}

// eventLines passes on only events, whole or torn, because the compiler and the tests also write plain text.
type eventLines struct {
	lines *bufio.Scanner
	rest  []byte
}

func (r *eventLines) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		if !r.lines.Scan() {
			return 0, cmp.Or(r.lines.Err(), io.EOF)
		}
		line := r.lines.Bytes()
		switch {
		case isGoEventLine(line), bytes.HasPrefix(line, []byte(`{"Time":`)) && !json.Valid(line):
			r.rest = line
		case bytes.HasSuffix(line, []byte("\n")):
			r.rest = line[len(line)-1:] // so that lines are still counted
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// leadingGoEvent gives the event with which an unended or spoilt line begins, if there is one.
func leadingGoEvent(line []byte) []byte {
	var event json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(line))
	if !bytes.HasPrefix(line, []byte("{")) || decoder.Decode(&event) != nil || !isGoEventLine(event) {
		return nil
	}
	return line[:decoder.InputOffset()]
}

// startsWithGoEvent looks no further than the first line, which may be all that has been written.
func startsWithGoEvent(text *bufio.Reader, from int) bool {
	const longestFirstEvent = 8 << 10
	for size := from; size < longestFirstEvent; size++ {
		head, err := text.Peek(size)
		if err != nil || head[size-1] == '\n' {
			return false
		}
		if head[size-1] == '}' && json.Valid(head) {
			return isGoEventLine(head)
		}
	}
	return false
}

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
	layout    *layout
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

func isGoEvent(r record) bool {
	return among(goActions, r.named("action")) && slices.Contains(r.names, "Action") &&
		(r.has("package") || r.has("importpath") || r.has("test"))
}

// isGoEventLine is isGoEvent before the format is known.
func isGoEventLine(line []byte) bool {
	var event struct{ Action, Package, ImportPath, Test string }
	if json.Unmarshal(line, &event) != nil || !bytes.Contains(line, []byte(`"Action"`)) {
		return false
	}
	return among(goActions, event.Action) && event.Package+event.ImportPath+event.Test != ""
}

func newGoTests(c *collector) *goTests {
	unit := strings.ToLower(c.options.ItemColumn)
	g := &goTests{collector: c, byPackage: unit == "package" || unit == "" && c.following}
	g.layout = newLayout([]string{"Time", "Elapsed"}, Options{DurationUnit: "s"})
	c.usable = true
	c.tool = goTestFormat
	return g
}

func (c *collector) addGoEvent(event record, at int) {
	if c.goTests == nil {
		c.goTests = newGoTests(c)
		c.goTests.first = event.named("package")
		if c.following && c.options.ItemColumn == "" {
			c.goTests.tests = c.byTest()
		}
	}
	g := c.goTests
	if g.tests != nil && event.named("package") != g.first && !c.replayHides(event.named("time")) {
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
	twin.following, twin.replay, twin.counting = c.following, c.replay, c.counting
	twin.goTests = newGoTests(twin)
	return twin.goTests
}

func (g *goTests) add(event record, at int) {
	c := g.collector
	name, when := event.named("package"), event.named("time")
	if strings.HasPrefix(event.named("action"), "build-") || c.replayHides(when) {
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
	case event.named("test") != "" && g.byPackage:
	case event.named("test") != "":
		g.addTestEvent(pkg, event, at)
	case goVerdict(event) != running:
		g.open = slices.Delete(g.open, i, i+1)
		g.endPackage(pkg, event, at)
	default:
		output := event.named("output")
		pkg.cached = pkg.cached || strings.HasPrefix(output, "ok ") && strings.Contains(output, "\t(cached)")
	}
}

func goVerdict(event record) verdict {
	switch event.named("action") {
	case "pass":
		return succeeded
	case "fail":
		return failed
	case "skip":
		return neverRan
	}
	return running
}

func (g *goTests) addTestEvent(pkg *goPackage, event record, at int) {
	name, _, isSubtest := strings.Cut(event.named("test"), "/")
	action := event.named("action")
	i := slices.IndexFunc(pkg.tests, func(test *goWork) bool { return test.name == name })
	switch {
	case strings.HasPrefix(name, "Benchmark"): // it has no closing event
	case i < 0 && isSubtest:
	case i < 0 && action == "run":
		pkg.tests = append(pkg.tests, &goWork{name: name, since: event.named("time"), at: at})
	case i < 0 && goVerdict(event) != running:
		g.endTest(pkg, &goWork{name: name}, event, at)
	case i < 0:
	case isSubtest:
		pkg.tests[i].subtests = true
	case action == "pause" || action == "cont":
		pkg.tests[i].paused = action == "pause"
		pkg.tests[i].since = event.named("time")
	case goVerdict(event) != running:
		test := pkg.tests[i]
		pkg.tests = slices.Delete(pkg.tests, i, i+1)
		g.endTest(pkg, test, event, at)
	}
}

func (g *goTests) endTest(pkg *goPackage, test *goWork, event record, at int) {
	e := g.entry(pkg, test, goVerdict(event), at)
	e.end, e.duration = event.named("time"), event.named("elapsed")
	if test.subtests && test.since != "" { // Elapsed leaves out those that ran in parallel
		e.duration = longerOf(e.duration, e.start, e.end)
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

func (g *goTests) endPackage(pkg *goPackage, event record, at int) {
	if g.byPackage {
		e := g.entry(pkg, &pkg.goWork, goVerdict(event), at)
		e.end = event.named("time")
		if e.start == e.end { // before Go 1.20 no event marks the start
			e.start, e.duration = "", event.named("elapsed")
		}
		switch {
		case pkg.cached:
			e.verdict = cached
		case event.named("failedbuild") != "":
			e.verdict = notBuilt
		}
		g.keep(pkg, e)
		return
	}
	for _, test := range pkg.tests { // cut short by a panic, a timeout or a signal
		e := g.entry(pkg, test, cancelled, at)
		if !test.paused && goVerdict(event) == failed {
			e.verdict, e.end = failed, event.named("time")
		}
		g.keep(pkg, e)
	}
	for _, run := range pkg.runs {
		g.collector.origins[run].cached = pkg.cached
	}
}

func (g *goTests) entry(pkg *goPackage, work *goWork, v verdict, at int) entry {
	c := g.collector
	lane := cmp.Or(pkg.name, goTestLane)
	if g.byPackage {
		lane = goTestLane
	}
	return entry{
		layout: g.layout, at: at, line: c.line, verdict: v, source: "import", start: work.since,
		lane: c.laneName(lane, false), item: c.sharedName(work.name), batch: c.logBatch,
	}
}

func (g *goTests) keep(pkg *goPackage, e entry) {
	c := g.collector
	c.result.Rows++
	if e.verdict.finished() && (e.end == "" || e.start == "" && e.duration == "") {
		e.verdict = noStart
	}
	if !e.verdict.finished() {
		c.skip(e.verdict, e.at)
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
			e := g.entry(pkg, work, running, work.at)
			list = append(list, Unfinished{
				Lane: e.lane, StartedAt: hostabi.InstantOf(since), Queued: work.paused, Item: e.item, Batch: e.batch,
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

package runfile

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const junitFormat = "JUnit XML"

// junit reads test reports, each of which it holds to its end, because a test's start follows from the others' lengths.
type junit struct {
	source    *xmlSource
	collector *collector
	layout    *layout
	batch     string
	inBatch   map[[2]string]bool // the suites and items of the batch's earlier reports

	// These are of the report being read.
	cases      []testCase
	firstStamp string
	inUTC      bool
}

// testSuite is what a test takes from the elements around it.
type testSuite struct {
	name, host, length string
	clock              *suiteClock
}

// suiteClock lays tests end to end from a suite's start.
type suiteClock struct {
	stamp, length string
	elapsed       float64
}

// testCase is one attempt at a test.
type testCase struct {
	suite                            testSuite
	line                             int
	class, name, file, stamp, length string
	result                           string
	inTeardown                       bool
	offset                           float64 // from its clock's start
}

// The results that are not a word of verdictOfWord.
const (
	subtestResult = "subtest"
	attemptResult = "attempt"
)

func junitColumns() []string {
	return []string{"testsuite", "testcase", "classname", "name", "file", "hostname", "timestamp", "time", "result", "report", "id"}
}

func junitTool() tool {
	return tool{name: junitFormat, unit: 1, usesPoint: true, refine: refineJUnit, tags: junitTags,
		names: [roleCount]string{lane: "testsuite", start: "timestamp", duration: "time", outcome: "result"}}
}

func refineJUnit(r record, e *entry) {
	e.item, e.batch, e.id = r.named("testcase"), r.named("report"), r.named("id")
	e.job = r.named("testsuite") + " " + r.named("hostname") + " " + e.item
	switch r.named("result") {
	case subtestResult:
		e.verdict = subtest
	case attemptResult:
		e.verdict = untimedAttempt
	}
}

// junitTags gives the host, where Playwright writes the project, such as a browser.
func junitTags(r record) []tag { return []tag{{"host", r.named("hostname")}} }

func readJUnit(text io.Reader, c *collector) error {
	j := &junit{source: newXMLSource(text), collector: c, layout: newLayout(junitColumns(), c.options)}
	c.counting, c.result.Format, c.numbers.pointIsUsual = "line", junitFormat, true
	if err := j.layout.problem(c.options); err != nil {
		return err
	}
	c.adopt(j.layout)
	return j.source.eachChild(j.report)
}

func isSuite(e element) bool { return e.Name.Local == "testsuite" || e.Name.Local == "testsuites" }

func (j *junit) report(root element) error {
	if !isSuite(root) {
		return badFile("line %d: the XML begins with %.60q, and JUnit XML with testsuites or testsuite; "+
			"have the test runner write a JUnit report", root.line, root.Name.Local)
	}
	j.cases, j.firstStamp = j.cases[:0], ""
	j.inUTC = root.attribute("name") == "jest tests" // jest-junit drops the Z
	undated := new(suiteClock)
	if err := j.suite(root, testSuite{clock: undated}); err != nil {
		return err
	}
	undated.stamp = j.firstStamp
	j.mendPytest()
	j.markSubtests()
	if err := j.layOut(); err != nil {
		return err
	}
	j.addCases()
	return nil
}

func (j *junit) suite(e element, suite testSuite) error {
	if e.Name.Local == "testsuite" {
		suite.name = cmp.Or(suite.name, e.attribute("name"))
	}
	suite.host = cmp.Or(e.attribute("hostname"), suite.host)
	if stamp := j.stampOf(e); stamp != "" {
		suite.clock = &suiteClock{stamp: stamp, length: e.attribute("time")}
	}
	suite.length = cmp.Or(e.attribute("time"), suite.length)
	j.seconds(suite.length) // it may settle the decimal mark
	return j.source.eachChild(func(child element) error {
		switch {
		case isSuite(child):
			return j.suite(child, suite)
		case child.Name.Local == "testcase":
			return j.test(child, suite)
		}
		return nil
	})
}

// stampOf is empty for the zero times that stand for none.
func (j *junit) stampOf(e element) string {
	stamp := e.attribute("timestamp")
	if isMissing(stamp) || strings.HasPrefix(stamp, "1970-01-01") {
		return ""
	}
	if j.inUTC && len(stamp) == len("2006-01-02T15:04:05") {
		stamp += "Z"
	}
	j.firstStamp = cmp.Or(j.firstStamp, stamp)
	return stamp
}

// test reads a testcase. Its flaky attempts came before the one that it describes, and its reruns after.
func (j *junit) test(e element, suite testSuite) error {
	test := testCase{
		suite: suite, line: e.line, class: e.attribute("classname"), name: e.attribute("name"), file: e.attribute("file"),
		stamp: j.stampOf(e), length: e.attribute("time"), result: resultOfStatus(e.attribute("status")),
	}
	j.seconds(test.length)
	var reruns []testCase
	err := j.source.eachChild(func(child element) error {
		switch child.Name.Local {
		case "failure", "error":
			test.result = "failed"
			test.inTeardown = strings.HasPrefix(child.attribute("message"), "failed on teardown")
		case "skipped":
			test.result = cmp.Or(test.result, "skipped")
		case "flakyFailure", "flakyError":
			j.cases = append(j.cases, j.attempt(test, child))
		case "rerunFailure", "rerunError":
			reruns = append(reruns, j.attempt(test, child))
		}
		return nil
	})
	test.result = cmp.Or(test.result, "passed")
	j.cases = append(append(j.cases, test), reruns...)
	return err
}

// resultOfStatus reads the attribute by which CTest and GoogleTest may say all that they say of a test.
func resultOfStatus(status string) string {
	switch v := verdictOfWord(status); {
	case v == failed:
		return "failed"
	case v == neverRan || status == "disabled":
		return "skipped"
	}
	return ""
}

func (j *junit) attempt(test testCase, e element) testCase {
	test.line, test.stamp, test.length, test.result = e.line, j.stampOf(e), e.attribute("time"), "failed"
	if test.length == "" {
		test.result = attemptResult
	}
	return test
}

// mendPytest undoes two habits. A test that fails and then fails in its teardown is listed twice,
// and an attempt that was run again is listed as if it had passed.
func (j *junit) mendPytest() {
	kept := j.cases[:0]
	latest := map[[2]string]int{}
	for _, test := range j.cases {
		key := [2]string{test.class, test.name}
		before, again := latest[key]
		again = again && test.suite.name == "pytest" && kept[before].suite == test.suite
		if again && test.inTeardown && kept[before].result == "failed" {
			continue
		}
		if again && kept[before].result == "passed" {
			kept[before].result = "failed"
		}
		latest[key] = len(kept)
		kept = append(kept, test)
	}
	j.cases = kept
}

// markSubtests finds Go's, whose time is part of their parent's.
func (j *junit) markSubtests() {
	parents := map[[2]string]bool{}
	for _, test := range j.cases {
		if strings.HasPrefix(test.name, "Test") && !strings.ContainsFunc(test.name, unicode.IsSpace) {
			parents[[2]string{test.class, test.name}] = true
		}
	}
	for i, test := range j.cases {
		if parent, _, nested := strings.Cut(test.name, "/"); nested && parents[[2]string{test.class, parent}] {
			j.cases[i].result = subtestResult
		}
	}
}

// seconds is 0 for a length that cannot be read, which the collector explains.
func (j *junit) seconds(length string) float64 {
	numbers := j.collector.numbers // a copy, so that no number counts twice for or against the mark
	seconds, _, _ := numbers.length(length, j.layout.unit[duration])
	j.collector.numbers.mark = numbers.mark
	if seconds > longestRun {
		return 0
	}
	return max(seconds, 0)
}

// layOut gives each test its offset. Tests that add up to more than their suite took ran side by side,
// so one that would lie past the suite's end begins a new row. One that alone far outlasts its suite may be in another unit.
func (j *junit) layOut() error {
	const rounding = 1 // seconds
	for i := range j.cases {
		test := &j.cases[i]
		if test.result == subtestResult {
			continue
		}
		clock, length := test.suite.clock, j.seconds(test.length)
		if whole := j.seconds(test.suite.length); whole > 0 && length > 2*whole+rounding && j.collector.options.DurationUnit == "" {
			return badFile("line %d: a test's time, %.60q, is far longer than its suite's, %.60q; say which unit the tests have with %s ms or s",
				test.line, test.length, test.suite.length, request.Arg("duration_unit"))
		}
		if whole := j.seconds(clock.length); whole > 0 && clock.elapsed+length/2 > whole+rounding {
			clock.elapsed = 0
		}
		test.offset = clock.elapsed
		clock.elapsed += length
	}
	return nil
}

func (j *junit) addCases() {
	digest := j.digest()
	j.settleBatch(digest)
	for i, test := range j.cases {
		id := ""
		if test.stamp == "" && test.suite.clock.stamp == "" { // its start differs with each reading
			id = "junit-" + digest + "-" + strconv.Itoa(i+1)
		}
		cells := []string{
			test.suite.name, test.item(), test.class, test.name, test.file, test.suite.host,
			j.startOf(test), test.length, test.result, j.batch, id,
		}
		j.collector.add(record{layout: j.layout, cells: cells}, test.line)
	}
}

func (test testCase) item() string {
	if test.class == "" || test.class == test.name {
		return test.name
	}
	return test.class + "::" + test.name
}

func (j *junit) digest() (digest string) {
	for _, test := range j.cases {
		digest = request.Digest(strings.Join([]string{digest, test.suite.clock.stamp, test.stamp, test.item(), test.length}, " "))
	}
	return digest
}

// settleBatch keeps reports in one batch, as when each is of one class, until a test comes again.
func (j *junit) settleBatch(digest string) {
	key := func(test testCase) [2]string { return [2]string{test.suite.name, test.item()} }
	if len(j.inBatch) == 0 || slices.ContainsFunc(j.cases, func(test testCase) bool { return j.inBatch[key(test)] }) {
		j.batch, j.inBatch = "junit-"+digest, map[[2]string]bool{}
	}
	for _, test := range j.cases {
		j.inBatch[key(test)] = true
	}
}

// startOf gives a time that cannot be read as it stands, for the collector to explain.
func (j *junit) startOf(test testCase) string {
	c, clock := j.collector, test.suite.clock
	if test.stamp != "" {
		return test.stamp
	}
	began := c.now - hostabi.Instant(clock.elapsed)
	if clock.stamp == "" {
		c.note("a report has no timestamp, so its tests are dated as if they had just ended")
	} else {
		var err error
		began, err = c.instant(entry{layout: j.layout}, start, clock.stamp)
		if err != nil {
			return clock.stamp
		}
	}
	return (began + hostabi.Instant(test.offset)).Time().UTC().Round(time.Microsecond).Format(time.RFC3339Nano)
}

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
	"github.com/eta/eta/core/internal/runfile/formats"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/core/internal/runfile/syntax"
	"github.com/eta/eta/hostabi"
)

// junitReader reads test reports, each of which it holds to its end, because a test's start follows from the others' lengths.
type junitReader struct {
	source    *syntax.XML
	collector *collector
	layout    *record.Layout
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

func readJUnit(text io.Reader, c *collector) error {
	j := &junitReader{source: syntax.NewXML(text), collector: c, layout: c.options.layout(formats.JUnitColumns())}
	c.counting = "line"
	c.result.Format = formats.JUnitFormat
	c.numbers.PointIsUsual = true
	if err := j.layout.Problem(); err != nil {
		return err
	}
	c.adopt(j.layout)
	return j.source.EachChild(j.report)
}

func isSuite(e syntax.Element) bool {
	return e.Name.Local == "testsuite" || e.Name.Local == "testsuites"
}

func (j *junitReader) report(root syntax.Element) error {
	if !isSuite(root) {
		return parse.BadFile("line %d: the XML begins with %.60q, and JUnit XML with testsuites or testsuite; "+
			"have the test runner write a JUnit report", root.Line, root.Name.Local)
	}
	j.cases, j.firstStamp = j.cases[:0], ""
	j.inUTC = root.Attribute("name") == "jest tests" // jest-junit drops the Z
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

func (j *junitReader) suite(e syntax.Element, suite testSuite) error {
	if e.Name.Local == "testsuite" {
		suite.name = cmp.Or(suite.name, e.Attribute("name"))
	}
	suite.host = cmp.Or(e.Attribute("hostname"), suite.host)
	if stamp := j.stampOf(e); stamp != "" {
		suite.clock = &suiteClock{stamp: stamp, length: e.Attribute("time")}
	}
	suite.length = cmp.Or(e.Attribute("time"), suite.length)
	j.seconds(suite.length) // it may settle the decimal mark
	return j.source.EachChild(func(child syntax.Element) error {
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
func (j *junitReader) stampOf(e syntax.Element) string {
	stamp := e.Attribute("timestamp")
	if parse.IsMissing(stamp) || strings.HasPrefix(stamp, "1970-01-01") {
		return ""
	}
	if j.inUTC && len(stamp) == len("2006-01-02T15:04:05") {
		stamp += "Z"
	}
	j.firstStamp = cmp.Or(j.firstStamp, stamp)
	return stamp
}

// test reads a testcase. Its flaky attempts came before the one that it describes, and its reruns after.
func (j *junitReader) test(e syntax.Element, suite testSuite) error {
	test := testCase{
		suite: suite, line: e.Line, class: e.Attribute("classname"), name: e.Attribute("name"), file: e.Attribute("file"),
		stamp: j.stampOf(e), length: e.Attribute("time"), result: resultOfStatus(e.Attribute("status")),
	}
	j.seconds(test.length)
	var reruns []testCase
	err := j.source.EachChild(func(child syntax.Element) error {
		switch child.Name.Local {
		case "failure", "error":
			test.result = "failed"
			test.inTeardown = strings.HasPrefix(child.Attribute("message"), "failed on teardown")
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
	switch v := outcome.OfWord(status); {
	case v == outcome.Failed:
		return "failed"
	case v == outcome.NeverRan || status == "disabled":
		return "skipped"
	}
	return ""
}

func (j *junitReader) attempt(test testCase, e syntax.Element) testCase {
	test.line, test.stamp, test.length, test.result = e.Line, j.stampOf(e), e.Attribute("time"), "failed"
	if test.length == "" {
		test.result = formats.AttemptResult
	}
	return test
}

// mendPytest undoes two habits. A test that fails and then fails in its teardown is listed twice,
// and an attempt that was run again is listed as if it had passed.
func (j *junitReader) mendPytest() {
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
func (j *junitReader) markSubtests() {
	parents := map[[2]string]bool{}
	for _, test := range j.cases {
		if strings.HasPrefix(test.name, "Test") && !strings.ContainsFunc(test.name, unicode.IsSpace) {
			parents[[2]string{test.class, test.name}] = true
		}
	}
	for i, test := range j.cases {
		if parent, _, nested := strings.Cut(test.name, "/"); nested && parents[[2]string{test.class, parent}] {
			j.cases[i].result = formats.SubtestResult
		}
	}
}

// seconds is 0 for a length that cannot be read, which the collector explains.
func (j *junitReader) seconds(length string) float64 {
	numbers := j.collector.numbers // a copy, so that no number counts twice for or against the mark
	seconds, _, _ := numbers.Length(length, j.layout.Unit[record.Duration])
	j.collector.numbers.Mark = numbers.Mark
	if seconds > longestRun {
		return 0
	}
	return max(seconds, 0)
}

// layOut gives each test its offset. Tests that add up to more than their suite took ran side by side,
// so one that would lie past the suite's end begins a new row. One that alone far outlasts its suite may be in another unit.
func (j *junitReader) layOut() error {
	const rounding = 1 // seconds
	for i := range j.cases {
		test := &j.cases[i]
		if test.result == formats.SubtestResult {
			continue
		}
		clock, length := test.suite.clock, j.seconds(test.length)
		if whole := j.seconds(test.suite.length); whole > 0 && length > 2*whole+rounding && j.collector.options.DurationUnit == "" {
			return parse.BadFile("line %d: a test's time, %.60q, is far longer than its suite's, %.60q; "+
				"say which unit the tests have with %s ms or s",
				test.line, test.length, test.suite.length, request.Arg("duration_unit"))
		}
		if whole := j.seconds(clock.length); whole > 0 && clock.elapsed+float64(length/2) > whole+rounding {
			clock.elapsed = 0
		}
		test.offset = clock.elapsed
		clock.elapsed += length
	}
	return nil
}

func (j *junitReader) addCases() {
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
		j.collector.add(record.Record{Layout: j.layout, Cells: cells}, test.line)
	}
}

func (test testCase) item() string {
	if test.class == "" || test.class == test.name {
		return test.name
	}
	return test.class + "::" + test.name
}

func (j *junitReader) digest() (digest string) {
	for _, test := range j.cases {
		digest = request.Digest(strings.Join([]string{digest, test.suite.clock.stamp, test.stamp, test.item(), test.length}, " "))
	}
	return digest
}

// settleBatch keeps reports in one batch, as when each is of one class, until a test comes again.
func (j *junitReader) settleBatch(digest string) {
	key := func(test testCase) [2]string { return [2]string{test.suite.name, test.item()} }
	if len(j.inBatch) == 0 || slices.ContainsFunc(j.cases, func(test testCase) bool { return j.inBatch[key(test)] }) {
		j.batch, j.inBatch = "junit-"+digest, map[[2]string]bool{}
	}
	for _, test := range j.cases {
		j.inBatch[key(test)] = true
	}
}

// startOf gives a time that cannot be read as it stands, for the collector to explain.
func (j *junitReader) startOf(test testCase) string {
	c, clock := j.collector, test.suite.clock
	if test.stamp != "" {
		return test.stamp
	}
	began := c.now - hostabi.Instant(clock.elapsed)
	if clock.stamp == "" {
		c.note("a report has no timestamp, so its tests are dated as if they had just ended")
	} else {
		var err error
		began, err = c.instant(j.layout, record.Start, clock.stamp)
		if err != nil {
			return clock.stamp
		}
	}
	return (began + hostabi.Instant(test.offset)).Time().UTC().Round(time.Microsecond).Format(time.RFC3339Nano)
}

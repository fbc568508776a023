package formats

import (
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/record"
)

// JUnitFormat is the format's name.
const JUnitFormat = "JUnit XML"

// The results that are not words of package outcome.
const (
	SubtestResult = "subtest"
	AttemptResult = "attempt"
)

// JUnitColumns are those of the records that the reader of JUnit XML makes of tests.
func JUnitColumns() []string {
	return []string{"testsuite", "testcase", "classname", "name", "file", "hostname", "timestamp", "time", "result", "report", "id"}
}

// junitReport reads records with JUnitColumns.
func junitReport(l *record.Layout) *record.Tool {
	if !l.Has("testsuite", "testcase", "classname", "report") {
		return nil
	}
	return &record.Tool{
		Name: JUnitFormat,
		Columns: record.ColumnKeys{
			record.Lane:     "testsuite",
			record.Start:    "timestamp",
			record.Duration: "time",
			record.Outcome:  "result",
		},
		Unit:      1,
		Refine:    refineJUnit,
		Tags:      junitTags,
		UsesPoint: true,
	}
}

func refineJUnit(r record.Record, e *record.Entry) {
	e.Item = r.Named("testcase")
	e.Batch = r.Named("report")
	e.ID = r.Named("id")
	e.Job = r.Named("testsuite") + " " + r.Named("hostname") + " " + e.Item
	switch r.Named("result") {
	case SubtestResult:
		e.Outcome = outcome.Subtest
	case AttemptResult:
		e.Outcome = outcome.UntimedAttempt
	}
}

// junitTags gives the host, where Playwright writes the project, such as a browser.
func junitTags(r record.Record) []record.Tag {
	return []record.Tag{{Key: "host", Value: r.Named("hostname")}}
}

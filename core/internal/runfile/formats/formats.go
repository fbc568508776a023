// Package formats knows the exports of particular programs. docs/contributing.md says how to add one.
package formats

import (
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// all lists the formats. Each gives nil for another program's columns, and the first that does not is taken.
func all() []func(*record.Layout) *record.Tool {
	return []func(*record.Layout) *record.Tool{
		etaExport,
		junitReport,
		gitLabJobs,
		gitLabPipelines,
		gitHubRuns,
		gitHubJobs,
		circleCI,
		jenkins,
		parallelJoblog,
		nextflow,
		slurmTable,
		slurmJSON,
	}
}

// Recognise says which program wrote these columns. It gives the zero Tool for any other file.
func Recognise(l *record.Layout) record.Tool {
	for _, format := range all() {
		if found := format(l); found != nil {
			return *found
		}
	}
	return record.Tool{}
}

// hasLength is true when a column gives a duration or a true end, which GitHub's runs lack.
func hasLength(l *record.Layout) bool {
	for _, key := range l.Keys {
		if strings.HasPrefix(key, "duration") || parse.Among(" completedat finishedat endedat ", key) {
			return true
		}
	}
	return false
}

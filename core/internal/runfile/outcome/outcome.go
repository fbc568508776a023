// Package outcome names what can become of a record, and reads the words that programs use for it.
package outcome

import (
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
)

// Outcome is what became of a record.
type Outcome uint8

// The outcomes. The first two are those of a finished run, and each after Unreadable is a reason to skip a record.
const (
	Succeeded Outcome = iota
	Failed
	Running
	Queued
	Unreadable
	Cancelled
	NeverRan
	Cached
	NotBuilt
	JobStep
	Subtest
	Requeued
	Resizing
	CutID
	UntimedAttempt
	UntimedRerun
	NoOutcome
	NoStart
	NoDuration
	Negative
	LateEnd
	Future
	Impossible
	Repeated
)

// Finished is true of a run that went to its end, well or badly.
func (v Outcome) Finished() bool { return v <= Failed }

// StopWords count as cancelled, but are reported as the file has them.
const StopWords = " aborted interrupted preempted revoked "

// Of gives Succeeded or Failed.
func Of(success bool) Outcome {
	if success {
		return Succeeded
	}
	return Failed
}

// OfWord knows everyday words and those of common CI systems, schedulers and trackers.
func OfWord(text string) Outcome {
	if text == "" {
		return Unreadable
	}
	word := strings.Join(parse.Words(text), "")
	switch {
	case parse.Among(" success successful succeeded ok pass passed completed complete done finished cached fixed ", word),
		parse.Among(" resolved closed warn partiallysucceeded succeededwithissues ", word):
		return Succeeded
	case parse.Among(" failure failed fail error errored timedout timeout unstable crashed broken ", word),
		parse.Among(" outofmemory nodefail deadline infrastructurefail terminatedunknown upforretry ", word):
		return Failed
	case parse.Among(" running inprogress building started completing suspended ", word):
		return Running
	case parse.Among(" queued pending waiting requested submitted scheduled created new requeued ", word),
		parse.Among(" preparing waitingforresource waitingforcallback notrunning blocked notstarted todo backlog ", word):
		return Queued
	case parse.Among(" cancelled canceled cancelling canceling ", word), parse.Among(StopWords, word),
		strings.HasPrefix(word, "cancelledby"):
		return Cancelled
	case parse.Among(" skipped skip notbuilt notrun actionrequired startupfailure bootfail neutral stale manual ", word),
		parse.Among(" onhold unauthorized notests upstreamfailed omitted ", word):
		return NeverRan
	}
	return Unreadable
}

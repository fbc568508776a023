package runfile

import (
	"strconv"
	"strings"
)

// verdict is what became of a record.
type verdict uint8

const (
	succeeded verdict = iota
	failed
	running
	queued
	unreadable
	cancelled
	neverRan
	cached
	notBuilt
	jobStep
	subtest
	requeued
	resizing
	cutID
	untimedAttempt
	untimedRerun
	noOutcome
	noStart
	noDuration
	negative
	lateEnd
	future
	impossible
	repeated
)

func (v verdict) finished() bool { return v <= failed }

func (v verdict) skip() Skip {
	text := [...][2]string{
		cancelled:      {"cancelled", "cancelled"},
		neverRan:       {"never_ran", "skipped or never ran"},
		cached:         {"cached", "a cached result, which did not run"},
		notBuilt:       {"not_built", "failed to build"},
		jobStep:        {"job_step", "a step of a job, not a run of its own"},
		subtest:        {"subtest", "a subtest, whose time is part of its test's"},
		requeued:       {"requeued", "an earlier attempt at a job that was REQUEUED"},
		resizing:       {"resizing", "the part of a job before its RESIZING"},
		cutID:          {"cut_id", "its id is cut short, so it may be a job or a step (sacct -P prints it whole)"},
		untimedAttempt: {"untimed_attempt", "another attempt at a test, with no time of its own"},
		untimedRerun:   {"untimed_rerun", "a re-run without its own start time (add startedAt to --json)"},
		noOutcome:      {"no_outcome", "no outcome"},
		noStart:        {"no_start", "no start time"},
		noDuration:     {"no_duration", "no duration or end time"},
		negative:       {"negative_duration", "ends before it starts"},
		lateEnd:        {"late_end", "ends too long after its start to be believed"},
		future:         {"future", "ends in the future"},
		repeated:       {"repeated", "listed before in the file"},
		impossible:     {"impossible_time", "starts before 1970, or has a time too large to hold"},
	}[v]
	return Skip{Code: text[0], Reason: text[1]}
}

// stopWords count as cancelled, but are reported as the file has them.
const stopWords = " aborted interrupted preempted revoked "

func (r record) skip(why verdict) Skip {
	skip := why.skip()
	for _, word := range []string{r.value(state), r.value(outcome)} {
		if why == cancelled && among(stopWords, strings.ToLower(word)) {
			skip.Reason = strings.Clone(word)
		}
	}
	return skip
}

const exitCodeNames = " exitcode exitstatus exitval exit returncode rc "

// verdict reads the outcome; a state that says "not over yet" comes first.
func (r record) verdict() verdict {
	if v := verdictOfWord(r.value(state)); v == running || v == queued || v == cancelled {
		return v
	}
	if r.column[outcome] < 0 {
		return succeeded
	}
	text := strings.ToLower(r.value(outcome))
	if text == "" {
		return noOutcome
	}
	key := r.keys[r.column[outcome]]
	if strings.Contains(key, "exit") || among(exitCodeNames, key) {
		if code, err := strconv.ParseFloat(strings.Replace(text, ":", "", 1), 64); err == nil { // Slurm writes code:signal
			return verdictOf(code == 0)
		}
	}
	yes := among(" true t yes y 1 1.0 ", text)
	if !yes && !among(" false f no n 0 0.0 ", text) {
		return verdictOfWord(text)
	}
	switch {
	case strings.Contains(key, "fail") || strings.Contains(key, "error"):
		return verdictOf(!yes)
	case len(text) == 1 && strings.Contains(key, "stat"): // in PBS, F is finished
	case text[0] > '9', strings.Contains(key, "succe"), strings.Contains(key, "pass"), strings.HasSuffix(key, "ok"):
		return verdictOf(yes)
	}
	return unreadable // under "status", 0 may be an exit code or false
}

func verdictOf(success bool) verdict {
	if success {
		return succeeded
	}
	return failed
}

// verdictOfWord knows everyday words and those of common CI systems, schedulers and trackers.
func verdictOfWord(text string) verdict {
	if text == "" {
		return unreadable
	}
	word := strings.Join(words(text), "")
	switch {
	case among(" success successful succeeded ok pass passed completed complete done finished cached fixed ", word),
		among(" resolved closed warn partiallysucceeded succeededwithissues ", word):
		return succeeded
	case among(" failure failed fail error errored timedout timeout unstable crashed broken ", word),
		among(" outofmemory nodefail deadline infrastructurefail terminatedunknown upforretry ", word):
		return failed
	case among(" running inprogress building started completing suspended ", word):
		return running
	case among(" queued pending waiting requested submitted scheduled created new requeued ", word),
		among(" preparing waitingforresource waitingforcallback notrunning blocked notstarted todo backlog ", word):
		return queued
	case among(" cancelled canceled cancelling canceling ", word), among(stopWords, word),
		strings.HasPrefix(word, "cancelledby"):
		return cancelled
	case among(" skipped skip notbuilt notrun actionrequired startupfailure bootfail neutral stale manual ", word),
		among(" onhold unauthorized notests upstreamfailed omitted ", word):
		return neverRan
	}
	return unreadable
}

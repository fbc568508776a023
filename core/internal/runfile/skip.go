package runfile

import (
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

func skipFor(v outcome.Outcome) Skip {
	text := [...][2]string{
		outcome.Cancelled:      {"cancelled", "cancelled"},
		outcome.NeverRan:       {"never_ran", "skipped or never ran"},
		outcome.Cached:         {"cached", "a cached result, which did not run"},
		outcome.NotBuilt:       {"not_built", "failed to build"},
		outcome.JobStep:        {"job_step", "a step of a job, not a run of its own"},
		outcome.Subtest:        {"subtest", "a subtest, whose time is part of its test's"},
		outcome.Requeued:       {"requeued", "an earlier attempt at a job that was REQUEUED"},
		outcome.Resizing:       {"resizing", "the part of a job before its RESIZING"},
		outcome.CutID:          {"cut_id", "its id is cut short, so it may be a job or a step (sacct -P prints it whole)"},
		outcome.UntimedAttempt: {"untimed_attempt", "another attempt at a test, with no time of its own"},
		outcome.UntimedRerun:   {"untimed_rerun", "a re-run without its own start time (add startedAt to --json)"},
		outcome.NoOutcome:      {"no_outcome", "no outcome"},
		outcome.NoStart:        {"no_start", "no start time"},
		outcome.NoDuration:     {"no_duration", "no duration or end time"},
		outcome.Negative:       {"negative_duration", "ends before it starts"},
		outcome.LateEnd:        {"late_end", "ends too long after its start to be believed"},
		outcome.Future:         {"future", "ends in the future"},
		outcome.Repeated:       {"repeated", "listed before in the file"},
		outcome.Impossible:     {"impossible_time", "starts before 1970, or has a time too large to hold"},
	}[v]
	return Skip{Code: text[0], Reason: text[1]}
}

// skipOf is skipFor with the file's own word for a stop.
func skipOf(r record.Record, why outcome.Outcome) Skip {
	skip := skipFor(why)
	for _, word := range []string{r.Value(record.State), r.Value(record.Outcome)} {
		if why == outcome.Cancelled && parse.Among(outcome.StopWords, strings.ToLower(word)) {
			skip.Reason = strings.Clone(word)
		}
	}
	return skip
}

func (c *collector) skip(why outcome.Outcome, at int) {
	c.count(skipFor(why), func() string { return c.place(at) })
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

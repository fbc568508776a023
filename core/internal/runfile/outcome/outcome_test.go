package outcome

import (
	"strings"
	"testing"
)

func TestStatusWords(t *testing.T) {
	for want, list := range map[Outcome]string{
		Succeeded: "success fixed SUCCESS CACHED succeededWithIssues",
		Failed:    "timed_out UNSTABLE infrastructure_fail timedout terminated-unknown",
		Queued:    "created waiting_for_resource preparing waiting_for_callback scheduled not_running blocked SUBMITTED requested",
		Cancelled: "canceled canceling ABORTED",
		NeverRan:  "manual skipped NOT_BUILT not_run on_hold unauthorized startup_failure action_required upstream_failed",
	} {
		for word := range strings.FieldsSeq(list) {
			if got := OfWord(word); got != want {
				t.Errorf("%s is outcome %d, want %d", word, got, want)
			}
		}
	}
}

package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestWorldAndFilesCountTheSameRuns(t *testing.T) {
	const now = 1_800_000_000
	for name, test := range map[string]struct {
		start, length int
		counts        bool
	}{
		"ends in 10 minutes":    {now, 600, true},
		"ends in 30 minutes":    {now, 1800, true},
		"ends a second later":   {now, 1801, false},
		"ends before it starts": {now - 60, -1, false},
		"starts before 1970":    {-86400, 60, false},
	} {
		start := hostabi.Instant(test.start).Time().Format(time.RFC3339)
		run := fmt.Sprintf(`{"lane":"a","started_at":%q,"duration_seconds":%d}`, start, test.length)
		history := core.Call(nil, fmt.Appendf(nil, `{"op":"history","world":{"now":%d,"runs":[%s]}}`, now, run))
		parsed := core.Call(nil, fmt.Appendf(nil, `{"op":"parse_runs","args":{"content":%q},"world":{"now":%d}}`, run, now))
		inWorld := strings.Contains(string(history), `"a"`)
		inFile := strings.Contains(string(parsed), `"skipped":[]`)
		if inWorld != test.counts || inFile != test.counts {
			t.Errorf("%s:\n%s\n%s", name, history, parsed)
		}
	}
}

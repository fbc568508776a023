package backtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// runsOf reads runs such as "a:10 b:20!", where ! is a failure. One starts every 100 s.
func runsOf(lane, text string) hostabi.Runs {
	var runs hostabi.Runs
	for i, word := range strings.Fields(text) {
		run := hostabi.Run{Lane: lane, StartedAt: hostabi.Instant(100 * i), Success: !strings.HasSuffix(word, "!")}
		item, seconds, _ := strings.Cut(word, ":")
		run.Item = item
		if _, err := fmt.Sscanf(seconds, "%f", &run.DurationSeconds); err != nil {
			panic(err)
		}
		runs = append(runs, run)
	}
	return runs
}

func TestAQuestionListsWhatCameNext(t *testing.T) {
	for _, c := range []struct {
		name, runs string
		workers    int
		retry      bool
		listed     string
		seconds    float64
	}{
		{"no failure", "a:1 b:2 c:4", 1, true, "ab", 3},
		{"a failure that is not retried", "a:1! a:2 b:4", 1, false, "aa", 3},
		{"a retry at once is not listed", "a:1! a:2 b:4", 1, true, "ab", 7},
		{"a retry is the item's own later run", "a:1! b:2 c:4 a:8! a:16", 1, true, "ab", 27},
		{"a retry waits for its failure", "a:1! a:4 b:2", 2, true, "ab", 5},
		{"another run stands in for a missing retry", "a:1! a:2! b:4 c:8", 1, true, "ac", 15},
		{"failures are never run again", "a:1! b:2 c:4", 1, true, "", 7},
		{"no names", ":1! :2 :4", 1, true, "", 7},
	} {
		ask := request.EstimateArgs{RemainingItems: new(2), Lanes: &c.workers, RetryFailures: &c.retry}
		items, seconds, finished := newLane(runsOf("work", c.runs), c.retry).outcome(0, ask)
		listed := ""
		for _, item := range items {
			listed += item.Item
		}
		if !finished || listed != c.listed || seconds != c.seconds {
			t.Errorf("%s: listed %q and took %v s, want %q and %v s", c.name, listed, seconds, c.listed, c.seconds)
		}
	}
}

func TestTagsAloneTellARetry(t *testing.T) {
	runs := runsOf("work", ":1! :2 :4")
	push, _ := hostabi.NewTags(map[string]any{"event": "push"})
	runs[0].Tags = push
	runs[2].Tags = push
	ask := request.EstimateArgs{RemainingItems: new(1), Lanes: new(1)}
	items, seconds, _ := newLane(runs, true).outcome(0, ask)
	if len(items) != 1 || items[0].Tags != push || seconds != 5 {
		t.Errorf("listed %v and took %v s", items, seconds)
	}
	runs[2].Success = false
	runs[1].Success = false
	if _, _, finished := (&lane{runs: runs, rerun: []int{2, noRerun, noRerun}, named: true}).outcome(0, ask); finished {
		t.Error("work that never succeeded has finished")
	}
}

func TestAQuestionSeesOnlyEndedRunsOfItsItemsElsewhere(t *testing.T) {
	own := runsOf("subagent:coder", "a:1 a:2 a:3 b:4")
	// Of these, z is other work, and the last two had not ended at 300 s.
	other := runsOf(askedLane, "a:10 z:20 b:30 b:40 b:50")
	world := newLane(own, true).world(3, []request.Item{{Item: "b"}}, indexItems(slices.Concat(own, other)))
	seen := map[bool][]float64{}
	for _, run := range world.Runs {
		seen[run.Lane == askedLane] = append(seen[run.Lane == askedLane], run.DurationSeconds)
	}
	if !slices.Equal(seen[true], []float64{1, 2, 3}) || !slices.Equal(seen[false], []float64{30, 10}) {
		t.Errorf("saw %v of its own and %v of others", seen[true], seen[false])
	}
}

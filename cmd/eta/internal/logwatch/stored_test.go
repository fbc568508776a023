package logwatch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
)

func TestOnlyRelatedLanesAreRead(t *testing.T) {
	host, folder := newHost(t, time.Unix(epoch+60, 0))
	for _, run := range []hostabi.Run{
		{Lane: "jobs-2"},
		{Lane: "first-step", Item: "run 9", Batch: "trace-1"},
		{Lane: "second-step", Item: "pack", Batch: "trace-1"},
		{Lane: "unrelated", Item: "pack", Batch: "trace-2"},
	} {
		run.StartedAt = epoch - 1000
		run.DurationSeconds = 10
		must(0, host.AppendRun(run))
	}
	path := filepath.Join(folder, "jobs.log")
	w := watch(t, host, Options{Path: path, Total: 40})
	for _, step := range []struct {
		text  string
		lanes []string
	}{
		{header + rows(1, 8, "run"), []string{"jobs-2"}},
		{rows(9, 9, "run"), []string{"first-step", "jobs-2", "second-step"}},
	} {
		put(t, path, step.text, os.O_APPEND)
		lookNow(t, w)
		if got := slices.Sorted(maps.Keys(w.stored.related)); !slices.Equal(got, step.lanes) {
			t.Fatalf("read %q, want %q", got, step.lanes)
		}
	}
	if len(w.past.batches) != 1 || len(w.past.batches[0].runs) != 2 || len(w.past.loose) != 1 {
		t.Fatalf("%+v", w.past)
	}
}

func TestANameThatManyLanesShareBringsInOnlyTheLatest(t *testing.T) {
	const each = lanesPerName + 5
	host, folder := newHost(t, time.Unix(epoch+60, 0))
	for age := range each {
		started := hostabi.Instant(epoch - 1000 - age)
		must(0, host.AppendRun(hostabi.Run{Lane: fmt.Sprint("jobs-", age), StartedAt: started, DurationSeconds: 10}))
		must(0, host.AppendRun(hostabi.Run{Lane: fmt.Sprint("ci-", age), Item: "run 1", StartedAt: started, DurationSeconds: 10}))
	}
	path := filepath.Join(folder, "jobs.log")
	w := watch(t, host, Options{Path: path, Total: 40})
	put(t, path, header+rows(1, 8, "run"), os.O_APPEND)
	lookNow(t, w)
	for age := range each {
		for _, lane := range []string{fmt.Sprint("jobs-", age), fmt.Sprint("ci-", age)} {
			if w.stored.related[lane] != (age < lanesPerName) {
				t.Errorf("%s was read: %t", lane, w.stored.related[lane])
			}
		}
	}
}

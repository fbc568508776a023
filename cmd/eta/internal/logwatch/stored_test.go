package logwatch

import (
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

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// liveEta gives a way to run the command in a scratch folder. It returns once the command's pipes close.
func liveEta(t *testing.T) func(args ...string) string {
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	return func(args ...string) string {
		output, err := exec.Command("eta", args...).CombinedOutput()
		if err != nil {
			t.Errorf("eta %v: %v: %s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
}

func TestLiveLosesNoEventAmongKilledProcesses(t *testing.T) {
	eta := liveEta(t)
	id := eta("live", "start")
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			if doomed := exec.Command("eta", "live", "todo", id, "1", "9"); doomed.Start() == nil {
				time.Sleep(time.Duration(i) * time.Millisecond)
				_, _ = doomed.Process.Kill(), doomed.Wait()
			}
			eta("live", "start", "--parent", id, "--label", "kept")
			eta("live", "finish", eta("live", "start", "--parent", id, "--lane", "done"), "--now",
				time.Now().Add(time.Second).Format(time.RFC3339Nano))
		})
	}
	group.Wait()
	if kept, done := strings.Count(eta("live", "list"), "kept"), strings.Count(eta("export"), "\ndone,"); kept != 32 || done != 32 {
		t.Errorf("%d running and %d recorded, want 32 of each", kept, done)
	}
}

func TestCommandReturnsBeforeTheModelAnswers(t *testing.T) {
	eta, release := liveEta(t), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-release
		_, _ = io.WriteString(w, `{"answers":{"left":{"probabilities":{"2":1}}}}`)
	}))
	defer server.Close()
	eta("config", "model_url", server.URL)
	eta("config", "runEstimates", "on")
	eta("live", "start", "--task", "sort the buttons", "--now", "2026-03-02T09:00:00Z")
	list := func() string { return eta("live", "list", "--now", "2026-03-02T09:00:10Z") }
	list()
	close(release)
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(list(), "~8m"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the answer never arrived:\n%s", list())
		}
	}
}

package github_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/cmd/eta/internal/github"
	"github.com/eta/eta/native"
)

func TestFollowingFromAPushToTheEnd(t *testing.T) {
	s := newStandIn(t)
	s.putHistory("ci.yml", 1, 5, pipeline)
	pushed := object{"head_sha": s.push("topic")}

	host, err := native.Open(native.Options{Now: noon})
	if err != nil {
		t.Fatal(err)
	}
	watcher, err := github.NewWatcher(host, github.Options{})
	if err != nil {
		t.Fatal(err)
	}
	clock := time.Now()
	watcher.SetClock(func() time.Time { return clock })
	// lookAfter checks whether a look that much later asks GitHub.
	lookAfter := func(seconds time.Duration, polls bool) follow.Status {
		t.Helper()
		clock = clock.Add(seconds * time.Second)
		status, err := watcher.Status(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if asked := s.asked(); (asked > 0) != polls {
			t.Fatalf("%d requests, want a poll: %v", asked, polls)
		}
		return status
	}

	if status := lookAfter(0, true); status.Ended || status.Answer.LikelyAt != nil {
		t.Errorf("before the run appears: %+v", status)
	}
	s.put(run{id: 900, state: "in_progress", ago: 5, jobs: midway.jobs, fields: pushed})
	lookAfter(4, false)
	lookAfter(1, true)
	lookAfter(59, false) // the end is far

	s.failWith(hangUp)
	status := lookAfter(1, true)
	if status.Answer.LikelyAt == nil || !strings.Contains(strings.Join(status.Notes, ""), "still trying") {
		t.Errorf("a network fault should keep the range and add a note: %+v", status)
	}
	s.failWith(refuse(429, "", "Retry-After", "600"))
	lookAfter(60, true)
	lookAfter(599, false)

	s.failWith(nil)
	deploying := slices.Concat(pipeline[:3], []job{{"deploy", "in_progress", 12, 0}})
	s.put(run{id: 900, state: "in_progress", ago: 14.8, jobs: deploying, fields: pushed})
	if status := lookAfter(1, true); len(status.Notes) > 0 {
		t.Errorf("notes after the fault has passed: %q", status.Notes)
	}
	s.put(run{id: 900, state: "success", ago: 15, jobs: pipeline, fields: pushed})
	if status := lookAfter(10, true); !status.Ended || status.Failed {
		t.Errorf("at the end: %+v", status)
	}
}

package wording

import (
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

func boardOfOneTask() *hermes.Board {
	task := hermes.Task{Task: hostabi.Task{ID: "t1", Assignee: "writer", Status: "ready"}}
	return &hermes.Board{Tasks: []hermes.Task{task}}
}

// wordBoard has the board's task end after some seconds, or with zero never.
func wordBoard(board *hermes.Board, seconds float64) Board {
	made := forecast.Board{Tasks: []forecast.Timing{{Expected: seconds > 0, End: seconds}}}
	if seconds > 0 {
		made.Finish = forecast.Finishes{seconds}
		made.Assignees = map[string]forecast.Finishes{"writer": made.Finish}
	}
	board.Histories = map[string]*hermes.ProfileHistory{"writer": {Runs: []hostabi.Run{{DurationSeconds: minute}}}}
	return WholeBoard(board, nil, made, noon, time.Time{}, evidence.Zone{Location: time.UTC})
}

func TestABoardWithNoRangeSaysWhy(t *testing.T) {
	wantText(t, wordBoard(boardOfOneTask(), 2*year).Answer, "No honest ETA: this work would take more than a year.")

	blocked := boardOfOneTask()
	blocked.Tasks[0].Hold = hermes.Blocked
	worded := wordBoard(blocked, 0)
	wantText(t, worded.Status, StatusBlockedOnPerson)
	wantLines(t, worded.Lines(), "Clock starts when someone unblocks 1 blocked task.", "writer: 1 task with no ETA")
}

func TestEachDoubtAboutABoardGetsOneNote(t *testing.T) {
	for code, spoil := range map[string]func(*hermes.Board){
		"":                       func(*hermes.Board) {},
		"no_dispatcher":          func(b *hermes.Board) { b.Dispatch.InGateway = new(false) },
		"manual_reviews":         func(b *hermes.Board) { b.Dispatch.ReviewDispatch = new(false) },
		"settings_not_simulated": func(b *hermes.Board) { b.Dispatch.Others = []string{"kanban.other"} },
		"run_stale":              func(b *hermes.Board) { b.Tasks[0].Stale = true },
		"triage_counted":         func(b *hermes.Board) { b.Tasks[0].Status = "triage" },
		"value_unparsed":         func(b *hermes.Board) { b.Unparsed = []string{"a priority"} },
		"kanban_sampled":         func(b *hermes.Board) { b.Sampled = true },
		"kanban_truncated":       func(b *hermes.Board) { b.Truncated = true },
		"boards_unreadable":      func(b *hermes.Board) { b.Unreadable = []string{"ops"} },
		"impossible_runs":        func(b *hermes.Board) { b.Impossible = 1 },
	} {
		board := boardOfOneTask()
		spoil(board)
		wantText(t, strings.Join(wordBoard(board, hour).NoteCodes, " "), code)
	}
}

func TestJobsAreListedSoonestFirstWithTheirStates(t *testing.T) {
	listed := evidence.Jobs{Unlisted: 2}
	var forecasts []forecast.Forecast
	add := func(name string, change func(*evidence.Work, *forecast.Forecast)) {
		work, made := threeItems()
		work.Cron = &hermes.Cron{}
		change(&work, &made)
		job := evidence.Job{Work: work}
		job.ID = name
		listed.Jobs = append(listed.Jobs, job)
		forecasts = append(forecasts, made)
	}
	add("once", func(*evidence.Work, *forecast.Forecast) {})
	add("broken", func(_ *evidence.Work, made *forecast.Forecast) { made.Refusal = verdict.FailureStreak })
	add("hung", func(work *evidence.Work, made *forecast.Forecast) {
		work.Cron.Stalled = true
		made.Refusal = verdict.Stalled
	})
	add("nightly", func(work *evidence.Work, made *forecast.Forecast) {
		work.Scheduled = true
		work.Plan.Opens = 2 * hour
		made.NextLikely = 2.5 * hour
	})
	add("sync", func(work *evidence.Work, _ *forecast.Forecast) { work.Running = []float64{minute} })
	wantLines(t, ListJobs(listed, forecasts, noon).Lines(),
		"sync: running, even odds of being done in 30 min",
		"nightly: starts in 2 h, even odds of being done in 2 h 30 min",
		"once: idle",
		"broken: failing",
		"hung: stalled",
		"And 2 more jobs.")
	wantLines(t, ListJobs(evidence.Jobs{}, nil, noon).Lines(), "There are no cron jobs.")
}

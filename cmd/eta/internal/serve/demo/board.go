package demo

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/eta/eta/hostabi"
)

const boardName = "launch"

// inventBoard gives the same board at every moment, so that its running tasks never go stale.
func inventBoard(now time.Time) hostabi.Board {
	ago := func(minutes int) hostabi.Instant { return hostabi.Instant(now.Unix() - int64(minutes)*60) }
	board := hostabi.Board{
		Name:     boardName,
		Dispatch: &hostabi.Dispatch{MaxInProgress: 4, MaxInProgressPerProfile: 2, IntervalSeconds: 60, FailureLimit: 4},
		Tasks: []hostabi.Task{
			{ID: "t1", Title: "Compare payment providers", Assignee: "researcher", Status: "running", StartedAt: ago(6)},
			{ID: "t2", Title: "Build the checkout API", Assignee: "coder", Status: "todo", Parents: []string{"t1"}},
			{ID: "t3", Title: "Build the checkout page", Assignee: "coder", Status: "todo", Parents: []string{"t2"}},
			{ID: "t4", Title: "Write the checkout guide", Assignee: "writer", Status: "todo", Parents: []string{"t3"}},
			{ID: "t5", Title: "Speed up product search", Assignee: "coder", Status: "running", StartedAt: ago(11)},
			{ID: "t6", Title: "Fix rounding in the basket", Assignee: "coder", Status: "review", StartedAt: ago(27)},
			{ID: "t7", Title: "Draft the release notes", Assignee: "writer", Status: "ready"},
			{ID: "t8", Title: "Survey shipping rates", Assignee: "researcher", Status: "ready"},
			{ID: "t9", Title: "Write the shipping page", Assignee: "writer", Status: "todo", Parents: []string{"t8"}},
			{ID: "t10", Title: "Get the refund terms approved", Assignee: "writer", Status: "blocked"},
			{ID: "t11", Title: "Add refunds to the account page", Assignee: "coder", Status: "todo", Parents: []string{"t10"}},
		},
		Attempts: []hostabi.Attempt{
			{TaskID: "t1", Profile: "researcher", StartedAt: ago(6)},
			{TaskID: "t5", Profile: "coder", StartedAt: ago(11)},
			{TaskID: "t6", Profile: "coder", Outcome: "review_requested", StartedAt: ago(27), EndedAt: ago(1)},
		},
	}
	for i := range board.Tasks {
		board.Tasks[i].CreatedAt = ago(120 - i)
	}
	addFinishedTasks(&board, now)
	for i := range board.Attempts {
		board.Attempts[i].ID = int64(i + 1)
	}
	return board
}

// addFinishedTasks gives each assignee a past, in which the coder's work goes to review.
func addFinishedTasks(board *hostabi.Board, now time.Time) {
	random := rand.New(rand.NewPCG(3, 82))
	for _, worker := range []lane{
		{name: "researcher", runs: 40, typical: 14 * time.Minute, every: 5 * time.Hour, spread: 0.35, failures: 0.05},
		{name: "coder", runs: 60, typical: 22 * time.Minute, every: 3 * time.Hour, spread: 0.35, failures: 0.08},
		{name: "writer", runs: 40, typical: 12 * time.Minute, every: 5 * time.Hour, spread: 0.3},
	} {
		done := 0
		for _, run := range worker.invent(random, now) {
			id, end := fmt.Sprintf("%s-%d", worker.name, done+1), run.StartedAt+hostabi.Instant(run.DurationSeconds)
			attempt := hostabi.Attempt{TaskID: id, Profile: worker.name, Outcome: "completed", StartedAt: run.StartedAt, EndedAt: end}
			switch {
			case !run.Success:
				attempt.Outcome = "crashed"
			case worker.name == "coder":
				attempt.Outcome = "review_requested"
				board.Attempts = append(board.Attempts, attempt)
				attempt = hostabi.Attempt{TaskID: id, Profile: "reviewer", Outcome: "completed",
					StartedAt: end + 30, EndedAt: end + hostabi.Instant(200+random.IntN(300))}
			}
			board.Attempts = append(board.Attempts, attempt)
			if run.Success {
				done++
				board.Tasks = append(board.Tasks,
					hostabi.Task{ID: id, Assignee: worker.name, Status: "done", StartedAt: run.StartedAt, CompletedAt: attempt.EndedAt})
			}
		}
	}
}

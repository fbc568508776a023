package core

import (
	"time"

	"github.com/eta/eta/core/internal/hermes"
	"github.com/eta/eta/hostabi"
)

// HermesRun is a kanban task or a cron job that is running, with all that [LiveStep] needs to count it down.
type HermesRun = hermes.Underway

// HermesRuns lists what is running on some boards and among some jobs. It leaves out a board that is
// over the limit on tasks.
func HermesRuns(boards []hostabi.Board, jobs []hostabi.CronJob, now time.Time) (running []HermesRun) {
	at := hostabi.InstantOf(now)
	for _, stored := range boards {
		if board, err := hermes.ReadBoard(stored, stored.Name, at); err == nil {
			running = append(running, board.RunningTasks()...)
		}
	}
	for _, job := range jobs {
		if run, isRunning := hermes.RunningJob(job, at); isRunning {
			running = append(running, run)
		}
	}
	return running
}

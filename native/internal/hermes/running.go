package hermes

import (
	"errors"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// glanceWait is short because a display waits for the read, and will read again.
const glanceWait = 20 * time.Millisecond

// Running gives the boards that have a running task and the jobs that have an execution in progress.
// It passes over a file that cannot be read, and reports whether one was only locked.
func (h Home) Running() (boards []hostabi.Board, jobs []hostabi.CronJob, locked bool) {
	for _, file := range h.Boards() {
		if file.Archived {
			continue
		}
		var board hostabi.Board
		running, err := firstColumn(file.Path, "SELECT id FROM tasks WHERE status = 'running' LIMIT 1")
		if len(running) > 0 {
			board, err = file.Read(glanceWait)
		}
		locked = locked || errors.Is(err, sqlite3.BUSY)
		if len(running) > 0 && err == nil {
			dispatch, _ := h.Dispatch() // the defaults will do to tell which runs are stale
			board.Dispatch = &dispatch
			boards = append(boards, board)
		}
	}
	jobs, err := h.runningJobs()
	return boards, jobs, locked || errors.Is(err, sqlite3.BUSY)
}

func (h Home) runningJobs() (running []hostabi.CronJob, err error) {
	ids, err := firstColumn(h.ledgerPath(), "SELECT DISTINCT job_id FROM executions WHERE status IN ('claimed', 'running')")
	if len(ids) == 0 {
		return nil, err
	}
	listed, _, _ := readJobs(h.jobsPath()) // without the list a job goes by its id
	names := map[string]string{}
	for _, job := range listed {
		names[job.ID] = job.Name
	}
	err = ReadDatabase(h.ledgerPath(), glanceWait, func(db Database) error {
		columns, err := db.Columns("executions", "job_id", "status", "claimed_at", "finished_at")
		if err != nil {
			return err
		}
		for _, id := range ids {
			if executions, err := readExecutions(&cells{Database: db}, columns, id); err == nil {
				running = append(running, hostabi.CronJob{ID: id, Name: names[id], Executions: executions})
			}
		}
		return nil
	})
	return running, err
}

func firstColumn(path, query string) (values []string, err error) {
	err = ReadDatabase(path, glanceWait, func(db Database) error {
		return db.Each(query, func(row *sqlite3.Stmt) { values = append(values, validText(row, 0)) })
	})
	return values, err
}

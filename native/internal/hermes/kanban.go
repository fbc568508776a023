package hermes

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// Kanban reads a board, the dispatcher's settings and the other boards that share its cap.
func (h Home) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	dispatch, err := h.Dispatch()
	if err != nil {
		return hostabi.Board{}, err
	}
	if query.DispatchOnly {
		return hostabi.Board{Dispatch: &dispatch}, nil
	}
	files := h.Boards()
	chosen, err := h.ChooseBoard(files, query.Board)
	if err != nil {
		return hostabi.Board{}, err
	}
	board, err := chosen.Read(BusyWait)
	if err != nil {
		return hostabi.Board{}, err
	}
	board.Dispatch = &dispatch
	board.Unparsed = append(board.Unparsed, UnparsedDescriptions(files)...)
	board.Others, board.Unreadable = readOthers(files, chosen)
	return board, nil
}

func readOthers(files []BoardFile, chosen BoardFile) (others []hostabi.Board, unreadable []string) {
	wait := BusyWait
	for _, file := range files {
		if file == chosen || file.Archived || missing(file.Path) {
			continue
		}
		other, err := file.Read(wait)
		if errors.Is(err, sqlite3.BUSY) {
			wait = 0 // many locked boards must not add up to a long wait
		}
		if err != nil {
			unreadable = append(unreadable, file.Name)
		} else {
			others = append(others, other)
		}
	}
	return others, unreadable
}

// Dispatch gives the dispatcher's settings.
func (h Home) Dispatch() (hostabi.Dispatch, error) {
	config, err := h.Config()
	if err != nil {
		return hostabi.Dispatch{}, err
	}
	config.Dispatch.MemoryMiB = memoryMiB()
	config.Dispatch.Profiles = h.Profiles()
	return config.Dispatch, nil
}

// memoryMiB is zero where there is no /proc, and there Hermes derives no cap either.
func memoryMiB() int {
	data, _ := os.ReadFile("/proc/meminfo")
	var kib int64
	_, _ = fmt.Sscanf(string(data), "MemTotal: %d kB", &kib)
	return int(kib / 1024)
}

// Read gives the board's tasks and attempts, waiting at most wait for a lock.
func (f BoardFile) Read(wait time.Duration) (hostabi.Board, error) {
	if missing(f.Path) {
		return hostabi.Board{}, unavailable("%s does not exist; add a task in Hermes to make it, or %s", f.Path, nameTheHome)
	}
	board := hostabi.Board{Name: f.Name}
	err := ReadDatabase(f.Path, wait, func(db Database) (err error) {
		c := &cells{Database: db}
		board.Tasks, err = readTasks(c)
		if err != nil {
			return err
		}
		if err := addParents(c, board.Tasks); err != nil {
			return err
		}
		board.Attempts, err = readAttempts(c)
		board.Unparsed = c.unparsed
		return err
	})
	return board, err
}

func readTasks(c *cells) ([]hostabi.Task, error) {
	columns, err := c.Columns("tasks", "id", "assignee", "status")
	if err != nil {
		return nil, err
	}
	list := columns.Select("id", "title", "assignee", "status", "priority", "created_at", "started_at", "completed_at",
		"consecutive_failures", "max_retries", "last_heartbeat_at")
	tasks := []hostabi.Task{}
	err = c.each("SELECT "+list+" FROM tasks", func(row *sqlite3.Stmt) {
		tasks = append(tasks, hostabi.Task{
			ID: validText(row, 0), Title: validText(row, 1), Assignee: validText(row, 2),
			Status: validText(row, 3), Priority: c.integer(row, 4),
			CreatedAt: c.instant(row, 5), StartedAt: c.instant(row, 6), CompletedAt: c.instant(row, 7),
			ConsecutiveFailures: c.integer(row, 8), MaxRetries: c.integer(row, 9), HeartbeatAt: c.instant(row, 10),
		})
	})
	return tasks, err
}

func addParents(c *cells, tasks []hostabi.Task) error {
	if _, err := c.Columns("task_links", "parent_id", "child_id"); err != nil {
		return err
	}
	parents := map[string][]string{}
	err := c.each("SELECT child_id, parent_id FROM task_links", func(row *sqlite3.Stmt) {
		child := validText(row, 0)
		parents[child] = append(parents[child], validText(row, 1))
	})
	for i := range tasks {
		tasks[i].Parents = parents[tasks[i].ID]
	}
	return err
}

func readAttempts(c *cells) (attempts []hostabi.Attempt, err error) {
	columns, err := c.Columns("task_runs", "id", "task_id", "profile", "outcome", "started_at", "ended_at")
	if err != nil {
		return nil, err
	}
	// Growing the list row by row would copy a big board several times over.
	err = c.each("SELECT count(*) FROM task_runs", func(row *sqlite3.Stmt) { attempts = slices.Grow(attempts, row.ColumnInt(0)) })
	if err != nil {
		return nil, err
	}
	// An error's text may quote the work. Only how a reclaim's starts is needed.
	reason := "CASE outcome WHEN 'reclaimed' THEN substr(" + columns.Select("error") + ", 1, 32) END"
	list := columns.Select("id", "task_id", "profile", "outcome", "started_at", "ended_at", "max_runtime_seconds")
	err = c.each("SELECT "+list+", "+reason+" FROM task_runs", func(row *sqlite3.Stmt) {
		attempts = append(attempts, hostabi.Attempt{
			ID: row.ColumnInt64(0), TaskID: validText(row, 1), Profile: validText(row, 2), Outcome: validText(row, 3),
			StartedAt: c.instant(row, 4), EndedAt: c.instant(row, 5), MaxRuntimeSeconds: c.integer(row, 6), Error: validText(row, 7),
		})
	})
	return attempts, err
}

package hostabi

// KanbanQuery names a board; empty means the current one.
type KanbanQuery struct {
	Board string `json:"board,omitempty"`
}

// Board is a Hermes kanban board as stored, with Hermes's own words for statuses and outcomes.
type Board struct {
	Name     string    `json:"name,omitempty"`
	Tasks    []Task    `json:"tasks"`
	Attempts []Attempt `json:"attempts,omitempty"`
}

// Task is one card on a board.
type Task struct {
	ID       string `json:"id"`
	Assignee string `json:"assignee,omitempty"`
	Status   string `json:"status"`
	// Parents are the tasks that must finish first.
	Parents []string `json:"parents,omitempty"`
}

// Attempt is one claim of a task by a worker or a reviewer. EndedAt is zero while it runs.
type Attempt struct {
	ID        int64   `json:"id"`
	TaskID    string  `json:"task_id"`
	Profile   string  `json:"profile,omitempty"`
	Outcome   string  `json:"outcome,omitempty"`
	StartedAt Instant `json:"started_at"`
	EndedAt   Instant `json:"ended_at,omitempty"`
}

package hostabi

// KanbanQuery names a board; empty means the current one.
type KanbanQuery struct {
	Board string `json:"board,omitempty"`
	// DispatchOnly says that the caller has the tasks already and needs only [Board.Dispatch].
	DispatchOnly bool `json:"dispatch_only,omitempty"`
}

// Board is a Hermes kanban board as stored, with Hermes's own words for statuses and outcomes.
// The result of Hermes's kanban_list tool is a Board as it stands.
type Board struct {
	Name     string    `json:"name,omitempty"`
	Tasks    []Task    `json:"tasks"`
	Attempts []Attempt `json:"attempts,omitempty" maxcount:"500000"`
	// Shown holds results of Hermes's kanban_show tool, for a host that cannot read every attempt.
	Shown []ShownTask `json:"shown,omitempty"`
	// Truncated says that Tasks is not the whole board.
	Truncated bool `json:"truncated,omitempty"`
	// Dispatch is nil when the host does not know the dispatcher's settings.
	Dispatch *Dispatch `json:"dispatch,omitempty"`
	// Others are the other boards, whose tasks share the cap on running tasks.
	Others []Board `json:"others,omitempty"`
	// Unreadable names the other boards that could not be read.
	Unreadable []string `json:"unreadable,omitempty"`
	// Unparsed describes each value that the host could not understand, and what it did instead.
	Unparsed []string `json:"unparsed,omitempty"`
}

// Task is one card on a board. A time that is not known is zero.
type Task struct {
	ID       string `json:"id"`
	Title    string `json:"title,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	Status   string `json:"status"`
	// Priority is higher for tasks that go first.
	Priority  int     `json:"priority,omitempty"`
	CreatedAt Instant `json:"created_at,omitempty"`
	// StartedAt is the first claim, not the current one.
	StartedAt   Instant `json:"started_at,omitempty"`
	CompletedAt Instant `json:"completed_at,omitempty"`
	// Parents are the tasks that must finish first.
	Parents             []string `json:"parents,omitempty" maxcount:"2000000"`
	ConsecutiveFailures int      `json:"consecutive_failures,omitempty"`
	// MaxRetries replaces [Dispatch.FailureLimit] when it is above zero.
	MaxRetries int `json:"max_retries,omitempty"`
	// HeartbeatAt is the last sign of life from the worker that has the task now.
	HeartbeatAt Instant `json:"last_heartbeat_at,omitempty"`
}

// Attempt is one claim of a task by a worker or a reviewer. EndedAt is zero while it runs.
type Attempt struct {
	ID      int64  `json:"id"`
	TaskID  string `json:"task_id"`
	Profile string `json:"profile,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	// Error is read only for the outcome "reclaimed", and only its first 32 bytes.
	Error     string  `json:"error,omitempty"`
	StartedAt Instant `json:"started_at"`
	EndedAt   Instant `json:"ended_at,omitempty"`
	// MaxRuntimeSeconds is the limit after which the attempt times out; zero is none.
	MaxRuntimeSeconds int `json:"max_runtime_seconds,omitempty"`
}

// ShownTask is one result of kanban_show.
type ShownTask struct {
	Task Task      `json:"task"`
	Runs []Attempt `json:"runs" maxcount:"500000"`
}

// Dispatch holds the kanban dispatcher's settings under Hermes's names. Zero or nil means not set.
type Dispatch struct {
	MaxInProgress           int     `json:"max_in_progress,omitempty"`
	MaxInProgressPerProfile int     `json:"max_in_progress_per_profile,omitempty"`
	IntervalSeconds         float64 `json:"dispatch_interval_seconds,omitempty"`
	FailureLimit            int     `json:"failure_limit,omitempty"`
	ReviewDispatch          *bool   `json:"review_dispatch,omitempty"`
	InGateway               *bool   `json:"dispatch_in_gateway,omitempty"`
	DefaultAssignee         string  `json:"default_assignee,omitempty"`
	// MemoryMiB is the total memory from which Hermes derives MaxInProgress when that is not set.
	MemoryMiB int `json:"memory_mib,omitempty"`
	// Profiles lists the assignees that can be started; empty means that any can.
	Profiles []string `json:"profiles,omitempty"`
	// DispatchProfiles lists the assignees that may be claimed. Nil allows any, and an empty list none.
	DispatchProfiles []string `json:"dispatch_profiles,omitzero"`
	// MaxSpawn caps the running tasks of each board. At zero nothing starts.
	MaxSpawn *int `json:"max_spawn,omitempty"`
	// StaleTimeoutSeconds is the age from which a silent run is queued again. At zero none is.
	StaleTimeoutSeconds  *int  `json:"dispatch_stale_timeout_seconds,omitempty"`
	AutoDecompose        *bool `json:"auto_decompose,omitempty"`
	AutoDecomposePerTick int   `json:"auto_decompose_per_tick,omitempty"`
	// Unparsed describes each setting whose value has the wrong form, and what stands in for it.
	Unparsed []string `json:"unparsed,omitempty"`
	// Others names the settings that are set and have no field here.
	Others []string `json:"others,omitempty"`
}

package hostabi

// CronQuery names a job by its id or, in any letter case, its name.
type CronQuery struct {
	Job string `json:"job"`
}

// Cron is a Hermes scheduler as stored, with Hermes's own words for states and statuses.
// A time that is not known is zero.
type Cron struct {
	// Jobs may list the jobs that were not asked for without their executions.
	Jobs []CronJob `json:"jobs"`
	// HeartbeatAt is the scheduler's last sign of life.
	HeartbeatAt Instant `json:"heartbeat_at,omitempty"`
	// Unparsed describes each value that the host could not understand, and what it did instead.
	Unparsed []string `json:"unparsed,omitempty"`
}

// CronJob is one scheduled job.
type CronJob struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Enabled is true when nil.
	Enabled   *bool   `json:"enabled,omitempty"`
	State     string  `json:"state,omitempty"`
	PausedAt  Instant `json:"paused_at,omitempty"`
	NextRunAt Instant `json:"next_run_at,omitempty"`
	// Executions come in any order and should include the 50 claimed last.
	Executions []Execution `json:"executions,omitempty" maxcount:"500000"`
	// Unparsed is as [Cron.Unparsed], for this job's own values.
	Unparsed []string `json:"unparsed,omitempty"`
}

// Execution is one firing of a job.
type Execution struct {
	Status     string  `json:"status"`
	ClaimedAt  Instant `json:"claimed_at"`
	StartedAt  Instant `json:"started_at,omitempty"`
	FinishedAt Instant `json:"finished_at,omitempty"`
	ProgressAt Instant `json:"progress_at,omitempty"`
}

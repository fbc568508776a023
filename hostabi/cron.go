package hostabi

// CronQuery names a job by its id or its name.
type CronQuery struct {
	Job string `json:"job"`
}

// Cron is a Hermes scheduler as stored, with Hermes's own words for states and statuses.
type Cron struct {
	Jobs []CronJob `json:"jobs"`
}

// CronJob is one scheduled job with its latest executions, in any order.
type CronJob struct {
	ID         string      `json:"id"`
	Name       string      `json:"name,omitempty"`
	Executions []Execution `json:"executions,omitempty"`
}

// Execution is one firing of a job. A time that is not known is zero.
type Execution struct {
	Status     string  `json:"status"`
	ClaimedAt  Instant `json:"claimed_at"`
	StartedAt  Instant `json:"started_at,omitempty"`
	FinishedAt Instant `json:"finished_at,omitempty"`
}

package hostabi

import (
	"encoding/json"
	"fmt"
)

// Run is one finished attempt at one item of work.
type Run struct {
	Lane            string  `json:"lane"`
	StartedAt       Instant `json:"started_at"`
	DurationSeconds float64 `json:"duration_seconds"`
	Success         bool    `json:"success"`
	// GuessSeconds is somebody's uncorrected first guess at the length, never eta's own forecast.
	GuessSeconds float64 `json:"guess_seconds,omitempty"`
	// ID is unique within the lane. It makes storing the run twice harmless.
	ID string `json:"id,omitempty"`
	// Source says what recorded the run, such as "manual" or "import".
	Source string `json:"source,omitempty"`
}

// RunsQuery selects one lane, or every lane whose name starts with Prefix. The zero value selects all.
type RunsQuery struct {
	Lane   string `json:"lane,omitempty"`
	Prefix string `json:"prefix,omitempty"`
}

// History is a host's answer to a [RunsQuery].
type History struct {
	Runs Runs `json:"runs"`
}

// Runs is a list of runs. In JSON each needs a start and a duration; success defaults to true.
type Runs []Run

// UnmarshalJSON refuses a run with no start or duration, which would otherwise pass as zero.
func (r *Runs) UnmarshalJSON(data []byte) error {
	var rows []struct {
		Run
		StartedAt       *Instant `json:"started_at"`
		DurationSeconds *float64 `json:"duration_seconds"`
		Success         *bool    `json:"success"`
	}
	if err := json.Unmarshal(data, &rows); err != nil || rows == nil {
		return err
	}
	*r = make(Runs, len(rows))
	for i, row := range rows {
		if row.StartedAt == nil || row.DurationSeconds == nil {
			return fmt.Errorf("run %d needs started_at and duration_seconds", i+1)
		}
		run := row.Run
		run.StartedAt, run.DurationSeconds = *row.StartedAt, *row.DurationSeconds
		run.Success = row.Success == nil || *row.Success
		(*r)[i] = run
	}
	return nil
}

package hostabi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// Run is one finished attempt at one item of work.
type Run struct {
	Lane            string  `json:"lane"`
	StartedAt       Instant `json:"started_at"`
	DurationSeconds float64 `json:"duration_seconds"`
	// Success must be set in Go, where the zero value is a failure. JSON that leaves it out means true.
	Success bool `json:"success"`
	// GuessSeconds is somebody's uncorrected first guess at the length, never eta's own forecast.
	GuessSeconds float64 `json:"guess_seconds,omitempty"`
	// ID is unique within the lane. It makes storing the run twice harmless.
	ID string `json:"id,omitempty"`
	// Source says what recorded the run, such as "manual" or "import".
	Source string `json:"source,omitempty"`
	// Item says which piece of work it was. The same name in another lane is the same work at another pace.
	Item string `json:"item,omitempty"`
	Tags Tags   `json:"tags,omitzero"`
	// Batch is shared by runs that were started together. It is unique within the lane.
	Batch string `json:"batch,omitempty"`
}

// Import says how the one reading of a Hermes home's past runs went.
type Import struct {
	At       Instant `json:"at"`
	Imported int     `json:"imported"`
	// Partial says that a limit ended the reading. Reason says why runs may be missing.
	Partial bool   `json:"partial"`
	Reason  string `json:"reason,omitempty"`
}

// Runs is a list of runs. In JSON each needs a start and a duration; success defaults to true.
type Runs []Run

// ErrTooManyRuns is what [Runs.DecodeAtMost] returns for a list past its limit.
var ErrTooManyRuns = errors.New("too many runs")

// UnmarshalJSON refuses a run with no start or duration, which would otherwise pass as zero.
func (r *Runs) UnmarshalJSON(data []byte) error {
	return r.Decode(json.NewDecoder(bytes.NewReader(data)))
}

// Decode is UnmarshalJSON from the middle of a stream, which spares a large list from being scanned
// again for each object around it. Null leaves the list as it was.
func (r *Runs) Decode(stream *json.Decoder) error { return r.DecodeAtMost(stream, math.MaxInt) }

// DecodeAtMost is Decode that stops reading, with [ErrTooManyRuns], once the list passes limit.
func (r *Runs) DecodeAtMost(stream *json.Decoder, limit int) error {
	switch first, err := stream.Token(); {
	case err != nil || first == nil:
		return err
	case first != json.Delim('['):
		return errors.New("runs must be a list")
	}
	runs := Runs{}
	var given struct {
		*Run
		// OK is record_run's word. Ignoring it would make a success of a failure.
		OK    bool     `json:"ok"`
		Item  name     `json:"item"`
		Batch name     `json:"batch"`
		Tags  pastTags `json:"tags"`
	}
	for stream.More() {
		if len(runs) >= limit {
			return ErrTooManyRuns
		}
		runs = append(runs, Run{StartedAt: Instant(math.NaN()), DurationSeconds: math.NaN(), Success: true})
		run := &runs[len(runs)-1]
		given.Run, given.OK = run, true
		given.Item, given.Batch = "", ""
		given.Tags = pastTags{}
		if err := stream.Decode(&given); err != nil {
			return fmt.Errorf("run %d: %w", len(runs), err)
		}
		run.Success = run.Success && given.OK
		run.Item, run.Batch = string(given.Item), string(given.Batch)
		run.Tags = Tags(given.Tags)
		if math.IsNaN(float64(run.StartedAt) + run.DurationSeconds) {
			return fmt.Errorf("run %d needs started_at and duration_seconds", len(runs))
		}
	}
	*r = runs
	_, err := stream.Token()
	return err
}

// pastTags passes over a value that is no object. A host written before runs had tags may keep labels of
// its own under that name.
type pastTags Tags

func (t *pastTags) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return (*Tags)(t).UnmarshalJSON(data)
}

// name is text that JSON may give as a number, as a pipeline's id often is.
type name string

func (n *name) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(n))
	case '[', '{', 't', 'f':
		return fmt.Errorf("item and batch must be text, not %.60s", data)
	}
	*n = name(data)
	return nil
}

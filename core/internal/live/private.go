package live

import (
	"cmp"
	"encoding/json"

	"github.com/eta/eta/hostabi"
)

// Opaque is bookkeeping that a host stores and never reads, so it may change between releases.
type Opaque struct{ kept private }

// private must stay comparable, so that a copy of it is a deep one.
type private struct {
	Subagents subagents `json:"subagents,omitzero"`
	// Provisional belongs to an ended run. What it points to never changes, so copies may share it.
	Provisional *provisional `json:"provisional,omitempty"`

	Names    names    `json:"names,omitzero"`
	Declared declared `json:"declared,omitzero"`
	// AskAgainAt is when the model is asked again after it was busy. That happens once for a run.
	AskAgainAt   float64      `json:"askAgainAt,omitempty"`
	Countdown    countdown    `json:"countdown,omitzero"`
	LeftWhenSeen leftWhenSeen `json:"patience,omitzero"`
	CountLog     *countLog    `json:"countLog,omitempty"`
}

// MarshalJSON writes an object.
func (p Opaque) MarshalJSON() ([]byte, error) { return json.Marshal(p.kept) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *Opaque) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &p.kept) }

func (r *Run) private() *private { return &r.Tracking.Opaque.kept }

// names say which work a run is. Its record carries them.
type names struct {
	Item  string       `json:"item,omitempty"`
	Tags  hostabi.Tags `json:"tags,omitzero"`
	Batch string       `json:"batch,omitempty"`
}

// addTo fills in what a host's own record of the run leaves out.
func (n names) addTo(run *hostabi.Run) {
	run.Item = cmp.Or(run.Item, n.Item)
	run.Tags = cmp.Or(run.Tags, n.Tags)
	run.Batch = cmp.Or(run.Batch, n.Batch)
}

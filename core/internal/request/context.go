package request

import (
	"encoding/json"

	"github.com/eta/eta/hostabi"
)

// Context is the part of a request that every op shares.
type Context struct {
	// World makes the call pure: it stands in for the host, and nothing is stored. It needs Now.
	World *World `json:"world,omitempty"`
	// Overrides replaces only the host's answers that it names.
	Overrides *World   `json:"overrides,omitempty"`
	Settings  Settings `json:"settings,omitzero"`
}

// Settings are the user's settings. Keys that the core has no use for are ignored.
type Settings struct {
	// Timezone comes after the timezone argument and before the host's zone.
	Timezone string `json:"timezone,omitempty"`
	// RunEstimates lets live runs ask a decision model, named Model, in the System One format or as "chat".
	RunEstimates bool   `json:"runEstimates,omitempty"`
	Model        string `json:"model,omitempty"`
	ModelFormat  string `json:"model_format,omitempty" enum:"systemone,chat"`
}

// World holds answers to the host's functions. A zero field gives none.
type World struct {
	Now      *hostabi.Instant `json:"now,omitempty"`
	Timezone string           `json:"timezone,omitempty"`
	Runs     hostabi.Runs     `json:"runs,omitzero" maxcount:"500000"`
	Kanban   *hostabi.Board   `json:"kanban,omitempty"`
	Cron     *hostabi.Cron    `json:"cron,omitempty"`
	// Off names the sources to treat as unavailable, by their JSON names. In JSON they are null.
	Off []string `json:"-"`
}

// MarshalJSON writes the sources that are off as null.
func (w World) MarshalJSON() ([]byte, error) {
	type plain World
	data, err := json.Marshal(plain(w))
	if err != nil || len(w.Off) == 0 {
		return data, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, err
	}
	for _, source := range w.Off {
		fields[source] = nil
	}
	return json.Marshal(fields)
}

// CheckContext refuses a context that no op could use.
func CheckContext(c Context) error {
	if c.World != nil && c.World.Now == nil {
		return Errorf(MissingArgument, "world.now is required: give Unix seconds or a time such as 2027-01-05T12:00:00Z")
	}
	if err := c.World.check("world"); err != nil {
		return err
	}
	return c.Overrides.check("overrides")
}

// lastInstant is the start of the year 9000, which leaves room for any forecast in four digits.
const lastInstant = 221_845_392_000

func (w *World) check(name string) error {
	switch {
	case w == nil:
		return nil
	case len(w.Runs) > MaxRuns:
		return tooManyRuns(name + ".runs")
	case w.Now != nil:
		return CheckNow(*w.Now, name+".now")
	}
	return nil
}

// CheckNow refuses a present that cannot be.
func CheckNow(now hostabi.Instant, name string) error {
	if now >= 0 && now <= lastInstant {
		return nil
	}
	return Errorf(InvalidArgument, "%s must lie between the years 1970 and 9000; a number is read as seconds, not milliseconds", name)
}

package native

import "github.com/eta/eta/native/internal/doctor"

// Check is one finding of [Diagnose].
type Check struct {
	// Name is settings, store, timezone, live, model, owners, hermes, config, board, cron, past_runs or plugin,
	// or an agent's own.
	Name string `json:"name"`
	// Status is "ok", "note" for something that is absent or off but not broken, or "problem".
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Diagnose looks at everything that a Host with these options would read, and changes nothing.
// It works where [Open] fails.
func Diagnose(options Options) []Check {
	var checks []Check
	for _, check := range doctor.Diagnose(options.choices()) {
		checks = append(checks, Check(check))
	}
	return checks
}

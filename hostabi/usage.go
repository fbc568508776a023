package hostabi

// UsageReading is how full a coding agent reported one of its usage windows to be.
type UsageReading struct {
	// Agent names whose limit it is, such as "codex". Agents share no window.
	Agent string `json:"agent"`
	// Model is the model that was in use. It ties the agent to runs by their "model" tag.
	Model         string  `json:"model,omitempty"`
	At            Instant `json:"at"`
	WindowMinutes float64 `json:"window_minutes"`
	UsedPercent   float64 `json:"used_percent"`
	ResetsAt      Instant `json:"resets_at"`
}

package codex

import (
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// rateLimits comes with each token_count line. Which window is primary varies with the plan, and either may be null.
type rateLimits struct {
	LimitID            string `json:"limit_id"`
	Primary, Secondary limitWindow
}

type limitWindow struct {
	UsedPercent   *float64        `json:"used_percent"`
	WindowMinutes float64         `json:"window_minutes"`
	ResetsAt      hostabi.Instant `json:"resets_at"`
}

// recordUsage keeps the readings at the end of the rollout when a turn ends. It gives up quietly, as the next
// turn brings more.
func (h hook) recordUsage(eta *native.Host, now time.Time) {
	if h.Event != "Stop" && h.Event != "Interrupt" && h.Event != "SessionEnd" {
		return
	}
	var readings []hostabi.UsageReading
	for _, line := range readTail(h.Rollout, shortTail, `"used_percent"`) {
		limits := line.Payload.RateLimits
		// Any other id is a separate limit of one model.
		if limits.LimitID != "" && limits.LimitID != "codex" {
			continue
		}
		for _, window := range []limitWindow{limits.Primary, limits.Secondary} {
			if window.UsedPercent == nil {
				continue
			}
			readings = append(readings, hostabi.UsageReading{
				Agent: "codex", Model: h.Model, At: min(hostabi.InstantOf(line.Timestamp), hostabi.InstantOf(now)),
				WindowMinutes: window.WindowMinutes, UsedPercent: *window.UsedPercent, ResetsAt: window.ResetsAt,
			})
		}
	}
	if len(readings) > 0 {
		_, _ = eta.RecordUsage(readings)
	}
}

package claude

import (
	"encoding/json"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const usageAgent = "claude-code"

// limitsInput is read apart from the rest of the input, so that a change in its shape cannot hide the countdown.
type limitsInput struct {
	Model struct {
		ID string `json:"id"`
	} `json:"model"`
	RateLimits struct {
		FiveHour limitWindow `json:"five_hour"`
		SevenDay limitWindow `json:"seven_day"`
	} `json:"rate_limits"`
}

type limitWindow struct {
	UsedPercentage *float64        `json:"used_percentage"`
	ResetsAt       hostabi.Instant `json:"resets_at"`
}

func usageReadings(input []byte, now time.Time) (readings []hostabi.UsageReading) {
	var status limitsInput
	if json.Unmarshal(input, &status) != nil {
		return nil
	}
	add := func(window limitWindow, length time.Duration) {
		if window.UsedPercentage == nil {
			return
		}
		readings = append(readings, hostabi.UsageReading{
			Agent: usageAgent, Model: status.Model.ID, At: hostabi.InstantOf(now),
			WindowMinutes: length.Minutes(), UsedPercent: *window.UsedPercentage, ResetsAt: window.ResetsAt,
		})
	}
	add(status.RateLimits.FiveHour, 5*time.Hour)
	add(status.RateLimits.SevenDay, 7*24*time.Hour)
	return readings
}

// trackUsage keeps the input's readings, and gives the limit that stops the session, if one does.
// A session with no readings, as with an API key, is stopped by no limit. No fault here may hide the countdown.
func trackUsage(eta *native.Host, input []byte, views []core.RunEstimateView, now time.Time) *core.UsageStop {
	readings := usageReadings(input, now)
	if len(readings) == 0 {
		return nil
	}
	kept, _ := eta.RecordUsage(readings) // the next call tries again
	stop, _ := core.UsageStopOf(eta, usageAgent, kept, views)
	return stop
}

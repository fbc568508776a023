package wording

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/formula"
	"github.com/eta/eta/core/internal/trend"
	"github.com/eta/eta/hostabi"
)

// LaneStats describes a lane. Its own rate and lengths are the formula's: over the last 24 hours, or over all
// history when those had no run, and nil when there is nothing to measure.
type LaneStats struct {
	RunsTotal        int      `json:"runs_total"`
	Runs3h           int      `json:"runs_3h"`
	Runs24h          int      `json:"runs_24h"`
	SuccessRate      *float64 `json:"success_rate"`
	MedianRunMinutes *float64 `json:"median_run_minutes"`
	SlowRunMinutes   *float64 `json:"slow_run_minutes"`
	// The same two lengths again, because a tenth of a minute is too coarse for short runs.
	MedianRunSeconds *float64 `json:"median_run_seconds"`
	SlowRunSeconds   *float64 `json:"slow_run_seconds"`
	FailStreak       int      `json:"fail_streak"`
	// Forecast holds the figures that an estimate goes by. It is nil for a lane with no run.
	Forecast *LaneForecast `json:"forecast,omitempty"`
	// Trend is there for a lane that was asked for by name and has a run.
	Trend *LaneTrend `json:"trend,omitempty"`
	// Recent holds the newest runs, oldest first, when they were asked for.
	Recent []hostabi.Run `json:"recent,omitempty"`
}

// LaneForecast is what a simulated estimate takes a run of the lane to be like.
type LaneForecast struct {
	RunsUsed int `json:"runs_used"`
	// SuccessRate is that of the runs used or, where that has changed, the one expected of the next.
	SuccessRate float64 `json:"success_rate"`
	// The lengths are nil when no run has one.
	TypicalRunSeconds *float64 `json:"typical_run_seconds"`
	SlowRunSeconds    *float64 `json:"slow_run_seconds"`
}

// History is the reply to a history request.
type History struct {
	Lanes map[string]LaneStats `json:"lanes"`
	// HistoryImport is there once a Hermes home's past runs have been read.
	HistoryImport *hostabi.Import `json:"history_import,omitempty"`
	Noted
}

// Receipt is the reply to recording a run.
type Receipt struct {
	Recorded bool      `json:"recorded"`
	Lane     string    `json:"lane"`
	Stats    LaneStats `json:"stats"`
}

// Stats describes runs that are sorted oldest first, and what one more is taken to be like.
func Stats(runs []hostabi.Run, usual forecast.Forecast, now time.Time) LaneStats {
	stats := formula.Summarise(runs, hostabi.InstantOf(now))
	lane := LaneStats{RunsTotal: stats.Total, Runs3h: stats.Last3h, Runs24h: stats.Last24h, FailStreak: stats.Streak}
	if stats.Count > 0 {
		lane.SuccessRate = new(round(stats.Rate(), 3))
	}
	if stats.Typical > 0 {
		lane.MedianRunMinutes = minutes(stats.Typical)
		lane.SlowRunMinutes = minutes(stats.P90)
		lane.MedianRunSeconds = new(seconds(stats.Typical))
		lane.SlowRunSeconds = new(seconds(stats.P90))
	}
	if len(runs) > 0 {
		lane.Forecast = laneForecast(usual)
	}
	return lane
}

// Brief leaves what a table of lanes shows. It changes the recent runs in place.
func Brief(lane LaneStats) LaneStats {
	for i, run := range lane.Recent {
		lane.Recent[i] = hostabi.Run{Lane: run.Lane, StartedAt: run.StartedAt, DurationSeconds: run.DurationSeconds, Success: run.Success}
	}
	return LaneStats{
		RunsTotal:  lane.RunsTotal,
		Runs3h:     lane.Runs3h,
		Runs24h:    lane.Runs24h,
		FailStreak: lane.FailStreak,
		Forecast:   lane.Forecast,
		Recent:     lane.Recent,
	}
}

func laneForecast(usual forecast.Forecast) *LaneForecast {
	lane := &LaneForecast{RunsUsed: usual.RunsUsed, SuccessRate: roundRate(usual.ObservedRate)}
	if (estimate{Forecast: usual}).rateChanged() {
		lane.SuccessRate = roundRate(usual.ExpectedRate)
	}
	if usual.Typical > 0 {
		lane.TypicalRunSeconds = new(seconds(usual.Typical))
		lane.SlowRunSeconds = new(seconds(usual.Slow))
	}
	return lane
}

// roundRate keeps enough places that a rate reads the same as it did before rounding.
func roundRate(rate float64) float64 { return round(rate, 6) }

// AddTrend gives a listed lane its trend, whose dates are in a zone.
func AddTrend(h *History, lane string, found trend.Trend, zone evidence.Zone, now time.Time) {
	stats := h.Lanes[lane]
	stats.Trend = trendWriter{found, now.In(zone.Location)}.write()
	h.Lanes[lane] = stats
	if len(zone.Unloadable) > 0 {
		h.noteZone(zone)
	}
}

// Lanes adds a listing's notes to the figures of its lanes.
func Lanes(lanes map[string]LaneStats, listing evidence.Listing) History {
	listed := History{Lanes: lanes, HistoryImport: listing.Import, Noted: noNotes()}
	listed.noteListing(listing)
	listed.noteImport(listing.Import)
	return listed
}

// NoteUnmodelled says that a long list has only what was seen of each lane.
func NoteUnmodelled(h *History, most int) {
	h.note("many_lanes", "With over %s, each success rate and slow run is as seen in the lane's newest %s. "+
		"Name a lane for the figures that its estimates go by.", count(most, "lane"), count(forecast.ObservedRuns, "run"))
}

// Lines gives one line for each lane, with its trend if it has one, then the notes.
func (h History) Lines() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(h.Lanes)) {
		lines = append(lines, name+": "+h.Lanes[name].Summary())
		if found := h.Lanes[name].Trend; found != nil {
			for _, finding := range found.Findings() {
				lines = append(lines, finding.Lines()...)
			}
			lines = append(lines, found.periodLines()...)
		}
	}
	if len(lines) == 0 {
		lines = []string{"No runs are recorded yet.", Usage}
	}
	return append(lines, h.noteLines()...)
}

// Summary says the main figures in one line.
func (s LaneStats) Summary() string {
	text := fmt.Sprintf("%s (%s in 24 h)", count(s.RunsTotal, "run"), Count(s.Runs24h))
	if s.Forecast == nil {
		return text
	}
	text += ", " + Percent(s.Forecast.SuccessRate) + " succeed"
	if typical := s.Forecast.TypicalRunSeconds; typical != nil {
		text += ", typical run " + Duration(*typical)
	}
	if s.FailStreak > 0 {
		text += ", last " + count(s.FailStreak, "run") + " failed"
	}
	return text
}

// Usage lists the forms of the chat command.
const Usage = "Usage: /eta <lane> <remaining> [ahead], /eta @<assignee> [board], /eta board [board] or /eta cron <job> [remaining]. " +
	"/eta alone lists the lanes, and /eta history <lane> shows how one has gone."

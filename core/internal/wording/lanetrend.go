package wording

import (
	"fmt"

	"github.com/eta/eta/core/internal/history"
)

const tooFewDays = "too_few_days"

// LaneTrend says how a lane has gone by week or month, and whether it has changed.
type LaneTrend struct {
	// Period is "week" or "month".
	Period string `json:"period"`
	// Measure says what a length is: "typical", the median of the runs that succeeded, or "average", the mean
	// of those runs with each as long as its item's median.
	Measure string `json:"measure"`
	// Periods are the newest that have a run, oldest first.
	Periods []TrendPeriod `json:"periods"`
	// Length is in seconds, and Reliability is a success rate.
	Length      TrendFinding `json:"length"`
	Reliability TrendFinding `json:"reliability"`
}

// TrendPeriod describes one week or month.
type TrendPeriod struct {
	// Start is its first date in the user's zone, such as 2027-01-04.
	Start       string   `json:"start"`
	Label       string   `json:"label"`
	Runs        int      `json:"runs"`
	SuccessRate float64  `json:"success_rate"`
	RunSeconds  *float64 `json:"run_seconds"`
}

// TrendFinding says whether one measure has changed.
type TrendFinding struct {
	// Verdict is slower, faster, less_reliable, more_reliable, steady or too_few_days.
	Verdict string `json:"verdict"`
	Text    string `json:"text"`
	// Change is there when the verdict is one.
	Change *TrendChange `json:"change,omitempty"`
}

// TrendChange compares the runs since a date with those before it.
type TrendChange struct {
	Since  string  `json:"since"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// OwnSeconds and MixSeconds split a change of length between the items' own lengths and how often each runs.
	OwnSeconds *float64 `json:"own_seconds,omitempty"`
	MixSeconds *float64 `json:"mix_seconds,omitempty"`
	// Cause says that in words.
	Cause string `json:"cause,omitempty"`
	// Items did most to bring the change about, the costliest first.
	Items []TrendItem `json:"items"`
}

// TrendItem is one item's part in a change.
type TrendItem struct {
	Item string `json:"item"`
	// Cost is the seconds that it adds to the lane's average run, or the failures that it has added. A gain is negative.
	Cost float64 `json:"cost"`
	Text string  `json:"text"`
}

// Findings lists those worth showing. Where the days are too few for either, one says so for both.
func (t LaneTrend) Findings() []TrendFinding {
	if t.Reliability.Verdict == tooFewDays {
		return []TrendFinding{t.Reliability}
	}
	return []TrendFinding{t.Length, t.Reliability}
}

// Lines gives the finding, then its cause and the items behind it.
func (f TrendFinding) Lines() []string {
	lines := []string{f.Text}
	if f.Change == nil {
		return lines
	}
	if f.Change.Cause != "" {
		lines = append(lines, f.Change.Cause)
	}
	for _, item := range f.Change.Items {
		lines = append(lines, "- "+item.Item+": "+item.Text)
	}
	return lines
}

// periodLines gives a line to each of the newest periods, for a chat, which has no tables.
func (t LaneTrend) periodLines() []string {
	const most = 6
	if len(t.Periods) < 2 {
		return nil
	}
	lines := []string{"By " + t.Period + ":"}
	for _, period := range history.Newest(t.Periods, most) {
		line := fmt.Sprintf("- %s: %s, %s OK", period.Label, count(period.Runs, "run"), Percent(period.SuccessRate))
		if period.RunSeconds != nil {
			line += ", " + t.Measure + " " + Duration(*period.RunSeconds)
		}
		lines = append(lines, line)
	}
	return lines
}

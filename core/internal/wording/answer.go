package wording

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/verdict"
)

// The statuses of an answer.
const (
	StatusOK              = "ok"
	StatusBlockedOnPerson = "blocked_on_person"
	StatusUnbounded       = "unbounded"
	StatusNoData          = "no_data"
	StatusDone            = "done"
)

// Answer is the reply to an estimate. A nil field is null in JSON: the times are nil with no range.
type Answer struct {
	Status string `json:"status" enum:"ok,blocked_on_person,unbounded,no_data,done"`
	// Answer is the range, or the reason that there is none, in words.
	Answer      string  `json:"answer"`
	RestsOn     *string `json:"rests_on"`
	BiggestRisk *string `json:"biggest_risk"`
	RiskCode    *string `json:"risk_code"`
	// Needs lists the arguments of which any one would turn a refusal into a time.
	Needs      []string `json:"needs,omitempty"`
	Method     string   `json:"method" enum:"formula,simulation"`
	Confidence string   `json:"confidence" enum:"normal,low,rough"`

	AsOf     string  `json:"as_of"`
	LikelyAt *string `json:"likely_at"`
	WorstAt  *string `json:"worst_at"`
	// LikelySeconds and WorstSeconds count from AsOf, or from when the person acts.
	LikelySeconds   *float64 `json:"likely_seconds"`
	WorstSeconds    *float64 `json:"worst_seconds"`
	ClockStartsWhen *string  `json:"clock_starts_when"`
	Odds

	Lane *string `json:"lane"`
	// SuggestedLane is the recorded lane that a name with no runs may have meant.
	SuggestedLane string `json:"suggested_lane,omitempty"`
	// SuggestedName is the assignee or the cron job that it may have meant. Needs says which.
	SuggestedName  string     `json:"suggested_name,omitempty"`
	HistoryUsed    bool       `json:"history_used"`
	BasedOnRuns    int        `json:"based_on_runs"`
	Sources        []string   `json:"sources"`
	Timezone       string     `json:"timezone"`
	TimezoneSource string     `json:"timezone_source"`
	KeyNumbers     KeyNumbers `json:"key_numbers"`
	// Chain names the item that most decides the finish, or several that each wait for the one before.
	Chain []string `json:"chain,omitempty"`
	// Items are in the order of the list, when a timeline was asked for.
	Items []ItemTiming `json:"items,omitempty"`
	// Progress is there when it was asked for, with or without a range.
	Progress *BatchProgress `json:"progress,omitempty"`
	Noted
}

// Estimate words a forecast.
func Estimate(work evidence.Work, made forecast.Forecast) Answer {
	e := estimate{work: &work, waitingOn: waitingOn(&work), Forecast: made, calendar: calendar{work.Now.In(work.Zone.Location)}}
	answer := Answer{
		Status:         e.status(),
		Answer:         e.headline(),
		Method:         e.Method,
		Confidence:     e.confidence(),
		AsOf:           iso(e.now),
		Lane:           orNull(work.Name),
		Timezone:       work.Zone.String(),
		TimezoneSource: work.Zone.Source,
		Sources:        append([]string{}, work.Sources...),
		Noted:          e.notes(),
		Progress:       e.progress(),
		Needs:          e.needs(),
	}
	if work.Mistake != nil {
		answer.SuggestedLane = work.Mistake.Lane()
		answer.SuggestedName = work.Mistake.Meant
	}
	if e.Refusal == verdict.NothingLeft || e.Refusal == verdict.Uncounted {
		return answer
	}
	answer.ClockStartsWhen = orNull(e.waitingOn)
	answer.KeyNumbers = e.keyNumbers()
	answer.HistoryUsed = e.RunsUsed > 0
	answer.BasedOnRuns = e.RunsUsed
	if e.Origin == verdict.FromOtherLanes {
		answer.Sources = append(answer.Sources, "other lanes")
	}
	code, text := e.risk()
	answer.RiskCode = orNull(string(code))
	answer.BiggestRisk = orNull(text)
	if e.Refusal == 0 {
		answer.RestsOn = new(e.restsOn())
		answer.Odds = e.odds()
		finish := e.rangeOf(e.Likely, e.Worst)
		answer.LikelyAt = finish.LikelyAt
		answer.WorstAt = finish.WorstAt
		answer.LikelySeconds = finish.LikelySeconds
		answer.WorstSeconds = finish.WorstSeconds
		answer.Chain = e.chain()
		answer.Items = e.timeline()
	}
	return answer
}

// Lines is the answer for a person: the range, what it rests on, its biggest risk if one stands out, then the notes.
func (a Answer) Lines() []string {
	lines := []string{a.Answer}
	if a.RestsOn != nil {
		lines = append(lines, "Rests on: "+*a.RestsOn)
	}
	if a.namesRisk() {
		lines = append(lines, "Biggest risk: "+*a.BiggestRisk)
	}
	return append(lines, a.noteLines()...)
}

// estimate is a forecast beside the evidence that it was made from.
type estimate struct {
	forecast.Forecast
	work      *evidence.Work
	waitingOn string
	calendar
}

func (e estimate) status() string {
	switch {
	case e.Refusal == verdict.NothingLeft:
		return StatusDone
	case e.lacksData():
		return StatusNoData
	case e.Refusal != 0:
		return StatusUnbounded
	case e.waitingOn != "":
		return StatusBlockedOnPerson
	}
	return StatusOK
}

func (e estimate) lacksData() bool {
	return e.Refusal == verdict.NoLength || e.Refusal == verdict.Uncounted || e.Refusal == verdict.Mistaken
}

func (e estimate) confidence() string {
	switch {
	case e.Rough || e.lacksData():
		return "rough"
	case e.Wide:
		return "low"
	}
	return "normal"
}

func seconds(value float64) float64 { return round(value, 3) }

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

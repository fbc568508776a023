package wording

import (
	"testing"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

// threeItems is some work and invented figures for it, which a test changes before it words them.
func threeItems() (evidence.Work, forecast.Forecast) {
	work := evidence.Work{
		Now:     noon,
		Zone:    evidence.Zone{Location: time.UTC},
		Name:    "work",
		Items:   3,
		Counted: true,
		Plan:    plan.New("work", nil),
	}
	made := forecast.Forecast{Method: forecast.Simulation, AtOnce: 1, Finishes: forecast.Finishes{30 * minute}}
	made.Basis = verdict.Basis{Typical: 10 * minute, ObservedRate: 1, ExpectedRate: 1, RateKnown: true, RunsUsed: 40}
	made.Likely = 30 * minute
	made.Worst = 45 * minute
	made.Risk = verdict.RiskSlowRuns
	return work, made
}

func TestOddsAreWrittenAtTheGrainOfTheirDistance(t *testing.T) {
	for _, c := range []struct {
		likely, worst float64
		want          string
	}{
		{40, 90, "even odds within 40 s, 9 in 10 within 1 min 30 s"},
		{40, 10 * minute, "even odds within 40 s, 9 in 10 by 12:10 PM today"},
		{10 * minute, 10*minute + 5, "9 in 10 by 12:10 PM today"},
		{hour, 2 * hour, "even odds by 1:00 PM today, 9 in 10 by 2:00 PM"},
		{11 * hour, 13 * hour, "even odds by 11:00 PM today, 9 in 10 by 1:00 AM tomorrow"},
		{day, 30 * day, "even odds by 12:00 PM tomorrow, 9 in 10 by Feb 4"},
		{30 * day, 3 * year, "even odds by Feb 4, but it could take years"},
	} {
		wantText(t, calendar{noon}.oddsBy(c.likely, c.worst, time.Time{}), c.want)
	}
}

func TestAGuessSaysHowFarItWasCorrected(t *testing.T) {
	for _, c := range []struct {
		guess   float64
		earlier int
		want    string
	}{
		{0, 0, "only the items' guesses"},
		{20 * minute, 0, "only a guess of 20 min"},
		{20 * minute, 1, "a guess of 20 min, corrected by only 1 earlier guess"},
		{20 * minute, 9, "a guess of 20 min, corrected to 10 min by 9 earlier guesses"},
		{10 * minute, 9, "a guess of 10 min, borne out by 9 earlier guesses"},
	} {
		work, made := threeItems()
		work.Guess = c.guess
		made.Origin = verdict.FromGuess
		made.Guesses = c.earlier
		made.Wide = c.earlier < verdict.FewRuns
		wantText(t, *Estimate(work, made).RestsOn, c.want+", 100% succeed; one at a time.")
	}
}

func TestARefusalNamesAnotherLaneThatFails(t *testing.T) {
	const mend = " Mend what is failing, then ask again."
	work, made := threeItems()
	made.FailingLane = "deploy"
	made.Refusal = verdict.FailureStreak
	made.Streak = 4
	wantText(t, Estimate(work, made).Answer, `No honest ETA: the last 4 runs of lane "deploy" all failed.`+mend)

	made.Refusal = verdict.RarelySucceeds
	made.FailingRate = 0.1
	answer := Estimate(work, made)
	wantText(t, answer.Answer, `No honest ETA: only 10% of the runs of lane "deploy" succeed.`+mend)
	if used := answer.KeyNumbers.SuccessRateUsed; used == nil || *used != 0.1 {
		t.Error("the key numbers lack the rate that caused the refusal")
	}
}

func TestARefusalHasAStatusAndNoTime(t *testing.T) {
	for refusal, status := range map[verdict.Refusal]string{
		verdict.NothingLeft:      StatusDone,
		verdict.NoLength:         StatusNoData,
		verdict.Uncounted:        StatusNoData,
		verdict.CapIsZero:        StatusUnbounded,
		verdict.OverAYear:        StatusUnbounded,
		verdict.RunExceedsWindow: StatusUnbounded,
		verdict.Stalled:          StatusUnbounded,
	} {
		work, made := threeItems()
		made.Refusal = refusal
		answer := Estimate(work, made)
		hasTime := answer.LikelyAt != nil || answer.WorstSeconds != nil || answer.QuantileSeconds != nil
		if answer.Status != status || hasTime || len(answer.Lines()) != 1 {
			t.Errorf("refusal %d: status %s, lines %q, has a time: %t", refusal, answer.Status, answer.Lines(), hasTime)
		}
	}
}

func TestAQueueAloneIsTheSubject(t *testing.T) {
	work, made := threeItems()
	work.Items = 0
	work.Ahead = 3
	wantLines(t, Estimate(work, made).Lines(),
		"3 work runs in the queue: even odds by 12:30 PM today, 9 in 10 by 12:45 PM.",
		"Rests on: 40 runs, typically 10 min, 100% succeed; one at a time.")
}

func TestALongChainIsGivenByItsEnds(t *testing.T) {
	work, made := threeItems()
	for _, name := range []string{"fetch", "build", "test", "pack", "sign", "ship"} {
		item := plan.Item{Count: 1}
		item.Item = name
		made.Chain = append(made.Chain, work.Plan.Add(item))
	}
	e := estimate{Forecast: made, work: &work}
	wantText(t, e.decider(), `A chain of 6 items, from "fetch" to "ship", decides the finish.`)
	e.Chain = e.Chain[:2]
	wantText(t, e.decider(), `The chain "fetch", then "build" decides the finish.`)
}

func TestARiskNeverCostsMoreThanTheLateCase(t *testing.T) {
	for worst := 10.0; worst < 10*day; worst *= 1.003 {
		if cost := roughly(nearlyAll * worst); cost > worst {
			t.Fatalf("a cost of %.0f s in a late case of %.0f s", cost, worst)
		}
	}
}

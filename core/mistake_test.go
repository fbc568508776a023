package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func severalLanes() hostabi.Runs {
	named := runsOf("nightly-build", 900, 900)
	named[0].Item, named[0].ID, named[0].Batch = "link", "run-4471", "release-9"
	return slices.Concat(runsOf("CI", 360, 360), named, runsOf("shop/session", 80000))
}

func TestANameThatIsNearlyALanesGetsNoTime(t *testing.T) {
	for typed, want := range map[string]string{
		"ci": "CI", "c-i": "CI", "nightly_build": "nightly-build", "Nightly Build": "nightly-build", "nightlybuild": "nightly-build",
		"nigthly-build": "nightly-build", "nightly": "nightly-build", "night*": "nightly-build", "^shop/.*": "shop/session",
		"%build": "nightly-build", "link": "nightly-build", "run-4471": "nightly-build", "release-9": "nightly-build",
		"zz*": "", "t_a0000011": "", "#1234": "", "0b7e3c52-9d1a-4c55-8a0e-2f6d5b1c9e77": "",
	} {
		for _, method := range []string{"", "simulation"} {
			answer := estimate(t, severalLanes(), core.EstimateArgs{Lane: typed, RemainingItems: new(1), Method: method})
			if answer.Status != "no_data" || answer.LikelyAt != nil || answer.SuggestedLane != want || answer.HistoryUsed {
				t.Errorf("%s: got %s, suggesting %q: %s", typed, answer.Status, answer.SuggestedLane, answer.Answer)
			}
			if suggests := strings.Contains(answer.Answer, `Did you mean "`+want+`"`); suggests != (want != "") {
				t.Errorf("%s: got %s", typed, answer.Answer)
			}
		}
	}
}

func TestNewWorkStillGetsATime(t *testing.T) {
	for name, args := range map[string]core.EstimateArgs{
		"a name unlike any":          {Lane: "render", RemainingItems: new(1)},
		"a name that shares a part":  {Lane: "blog/session", RemainingItems: new(1)},
		"a length of its own":        {Lane: "ci", RemainingItems: new(1), AvgRunMinutes: new(5.0)},
		"a run under way":            {Lane: "ci", RunningMinutes: []float64{4}},
		"items that ran in its twin": {Lane: "nightly-build2", Items: []core.Item{{Item: "link"}}},
	} {
		if answer := estimate(t, severalLanes(), args); answer.Status != "ok" {
			t.Errorf("%s: got %s", name, answer.Answer)
		}
	}
}

func TestAnItemsMistypedLaneGetsNoTimeFromUnrelatedOnes(t *testing.T) {
	answer := estimateIn(t, worldAt(noon, "UTC", severalLanes()), core.EstimateArgs{Lane: "render", Items: []core.Item{{Lane: "ci"}}})
	if answer.Status != "no_data" || answer.SuggestedLane != "CI" {
		t.Errorf("got %s", answer.Answer)
	}
}

func TestATaskIDPointsToItsAssignee(t *testing.T) {
	b := newBoard().steady("writer", 600)
	b.task("t_a0000011", "writer", "ready")
	context := b.context()
	context.World.Runs = severalLanes()
	for _, args := range []core.EstimateArgs{
		{Lane: "t_a0000011", RemainingItems: new(1)},
		{KanbanAssignee: "t_a0000011"},
		{KanbanAssignee: "writr", RemainingItems: new(2)},
	} {
		if answer := estimateIn(t, context, args); answer.Status != "no_data" || !strings.Contains(answer.Answer, `"writer"`) {
			t.Errorf("got %s", answer.Answer)
		}
	}
}

func TestAnAssigneeOrAJobIsNotTakenForANewLane(t *testing.T) {
	context := newBoard().steady("writer", 600).context()
	context.World.Runs = severalLanes()
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob()}}
	for lane, argument := range map[string]string{
		"Writer": "kanban_assignee",
		"writr":  "kanban_assignee",
		"swep":   "cron_job",
		"abc":    "cron_job",
	} {
		answer := estimateIn(t, context, core.EstimateArgs{Lane: lane, RemainingItems: new(1)})
		if answer.Status != "no_data" || !slices.Equal(answer.Needs, []string{argument}) {
			t.Errorf("%s: got %s, needing %v", lane, answer.Answer, answer.Needs)
		}
	}
}

func TestUpToThreeLanesAreSuggested(t *testing.T) {
	runs := slices.Concat(runsOf("e2e tests", 9, 9, 9, 9), runsOf("repo/tests", 9, 9, 9), runsOf("tests-mac", 9, 9), runsOf("tests-win", 9))
	answer := estimate(t, runs, core.EstimateArgs{Lane: "tests", RemainingItems: new(1)})
	wantLines(t, answer.Lines(), `No honest ETA yet: lane "tests" has no runs. Did you mean "e2e tests", "repo/tests" or "tests-mac"?`)
}

func TestAdviceNamesTheAssigneeThatWasMeant(t *testing.T) {
	request := core.Request[core.CommandArgs]{Args: core.CommandArgs{Text: "writr 3"}, Context: newBoard().steady("writer", 600).context()}
	if reply, err := core.Command(nil, request); err != nil || !strings.Contains(reply.Text, "try /eta @writer.") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestAMisspeltItemIsPointedOut(t *testing.T) {
	runs := runsOf("work", 60, 600, 90, 60, 600, 90)
	for i := range runs {
		runs[i].Item = []string{"login", "checkout", "shard-1"}[i%3]
	}
	answer := estimate(t, runs, core.EstimateArgs{Items: []core.Item{{Item: "login"}, {Item: "chekout"}}})
	wantLines(t, answer.Notes, `Item "chekout" has no run to go by. Did you mean "checkout"?`)
	if strings.Contains(answer.Answer, "chekout") {
		t.Errorf("got %s", answer.Answer)
	}
	wantLines(t, estimate(t, runs, core.EstimateArgs{Items: []core.Item{{Item: "shard-2"}, {Item: "search"}}}).Notes, "")
}

func TestAMissingJobOrASuggestedLaneAsksForNoLength(t *testing.T) {
	withJob := worldAt(noon, "UTC", nil)
	withJob.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob()}}
	for want, answer := range map[string]core.Answer{
		"there are no cron jobs to read.": estimateIn(t, worldAt(noon, "UTC", nil), core.EstimateArgs{CronJob: "a"}),
		`there is no cron job "swep". Did you mean "Sweep"?`: estimateIn(t, withJob, core.EstimateArgs{
			CronJob:        "swep",
			RemainingItems: new(1),
		}),
		`lane "ci" has no runs. Did you mean "CI"?`: estimate(t, severalLanes(), core.EstimateArgs{
			Lane:           "ci",
			RemainingItems: new(1),
		}),
	} {
		if answer.Answer != "No honest ETA yet: "+want || answer.Needs != nil {
			t.Errorf("got %s, needing %v", answer.Answer, answer.Needs)
		}
	}
}

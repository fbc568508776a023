package core_test

import (
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func chatText(t *testing.T, world core.World, text string) string {
	t.Helper()
	world.Now, world.Timezone = new(hostabi.InstantOf(noon)), "UTC"
	reply, err := core.Command(nil, core.Request[core.CommandArgs]{
		Args:    core.CommandArgs{Text: text},
		Context: core.Context{World: &world},
	})
	if err != nil {
		t.Fatal(err)
	}
	return reply.Text
}

func TestChatAdvisesInItsOwnWordsAndTakesThem(t *testing.T) {
	var failing core.World
	for i := range 8 {
		failing.Runs = append(failing.Runs, hostabi.Run{Lane: "ci", StartedAt: minutesAgo(float64(100 - 10*i)), DurationSeconds: 300})
	}
	for _, c := range []struct {
		world         core.World
		asked, advice string
	}{{failing, "ci 3", "no retries"}, {core.World{}, "ci 3", "6m each"}} {
		refusal := chatText(t, c.world, c.asked)
		if !strings.Contains(refusal, `"`+c.advice+`"`) || strings.Contains(refusal, "--") || strings.Contains(refusal, "_") {
			t.Errorf("%s got %s", c.asked, refusal)
		}
		if answer := chatText(t, c.world, c.asked+" "+c.advice); strings.Contains(answer, "No honest ETA") ||
			!strings.Contains(answer, " PM") {
			t.Errorf("%s got %s", c.advice, answer)
		}
	}
}

func TestChatListsTheCronJobs(t *testing.T) {
	paused, running := hourlyJob(), hourlyJob()
	paused.ID, paused.Name, paused.State = "p", "Digest", "paused"
	running.ID, running.Name = "r", ""
	running.Executions = append(running.Executions, hostabi.Execution{Status: "running", ClaimedAt: minutesAgo(4)})
	world := core.World{Cron: &hostabi.Cron{Jobs: []hostabi.CronJob{paused, hourlyJob(), running}}}
	const want = "r: running, even odds of being done in 6 min\nSweep: starts in 30 min, even odds of being done in 40 min\nDigest: paused"
	if got := chatText(t, world, "cron"); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := chatText(t, world, ""); !strings.Contains(got, want) || strings.Contains(got, "No runs are recorded") {
		t.Errorf("alone it gave\n%s", got)
	}
}

func TestTheToolsReadTheBoardThatAChatNames(t *testing.T) {
	for _, text := range []string{"board release", "board release by 5pm", "@writer release by 5pm"} {
		reply, err := core.KanbanSample(nil, core.Request[core.KanbanSampleArgs]{Args: core.KanbanSampleArgs{Text: text}})
		if err != nil || reply.Board != "release" {
			t.Errorf("%s chose %q, %v", text, reply.Board, err)
		}
	}
}

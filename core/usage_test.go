package core_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// subscriber is a host with invented runs and readings, at noon.
type subscriber struct {
	hostabi.Unavailable
	hostabi.History
	readErr error
}

func (*subscriber) Now() (time.Time, error) { return noon, nil }

func (*subscriber) Timezone() (hostabi.Zone, error) { return hostabi.Zone{Name: "Asia/Tokyo"}, nil }

func (s *subscriber) Runs(hostabi.RunsQuery) (hostabi.History, error) { return s.History, s.readErr }

func (s *subscriber) ran(lane, model string, startedAgo, minutes float64) {
	tags, _ := hostabi.NewTags(map[string]any{"model": model})
	run := hostabi.Run{Lane: lane, StartedAt: minutesAgo(startedAgo), DurationSeconds: minutes * 60, Success: true, Tags: tags}
	s.History.Runs = append(s.History.Runs, run)
}

// read adds a reading of Claude Code's five hours, which end at 11 PM in Tokyo.
func (s *subscriber) read(ago, used float64) {
	s.Usage = append(s.Usage, hostabi.UsageReading{
		Agent: "claude-code", Model: "claude-x", At: minutesAgo(ago), WindowMinutes: 300, UsedPercent: used, ResetsAt: minutesAgo(-120),
	})
}

// newSubscriber has made ten turns of five minutes, each using five points, and is at 80%.
func newSubscriber() *subscriber {
	s := &subscriber{}
	s.read(120, 30)
	for turn := 1.0; turn <= 10; turn++ {
		s.ran("shop/session", "claude-y", 125-turn*10, 5)
		s.read(120-turn*10, 30+turn*5)
	}
	return s
}

const stoppedUntilEleven = "likely to stop the work until 11:00 PM today"

func TestLearnedLimitsAreNamedOnlyWhenTheyStopTheWork(t *testing.T) {
	otherModel, _ := hostabi.NewTags(map[string]any{"model": "gpt-x"})
	shortSubagents := func(s *subscriber) {
		for ago := range 5 {
			s.ran("shop/subagent/Explore", "claude-z", 25-float64(ago)*0.5, 0.5)
		}
	}
	for name, c := range map[string]struct {
		change  func(*subscriber)
		args    core.EstimateArgs
		stopped bool
	}{
		"room for three": {args: core.EstimateArgs{RemainingItems: new(3)}},
		"not for six":    {args: core.EstimateArgs{RemainingItems: new(6)}, stopped: true},
		"a great many":   {args: core.EstimateArgs{RemainingItems: new(5000), Lanes: new(3)}, stopped: true},
		"a queue":        {args: core.EstimateArgs{RemainingItems: new(3), QueueAhead: new(3), Lanes: new(2)}, stopped: true},
		"runs in progress": {
			args: core.EstimateArgs{RemainingItems: new(6), RunningMinutes: []float64{1, 2, 3}}, stopped: true,
		},
		"a known length":     {args: core.EstimateArgs{RemainingItems: new(3), AvgRunMinutes: new(10.0)}, stopped: true},
		"a known short one":  {args: core.EstimateArgs{RemainingItems: new(6), AvgRunMinutes: new(1.0)}},
		"the formula":        {args: core.EstimateArgs{RemainingItems: new(6), Method: "formula"}},
		"the caller's own":   {args: core.EstimateArgs{RemainingItems: new(6), Limits: usageLimit(0, 1, 30, 60)}},
		"the caller's none":  {args: core.EstimateArgs{RemainingItems: new(6), Limits: []core.UsageLimit{}}},
		"another model next": {args: core.EstimateArgs{RemainingItems: new(6), Items: []core.Item{{Tags: otherModel}}}},
		"another lane": {
			change: func(s *subscriber) { s.ran("shop/tests", "claude-y", 25, 5) },
			args:   core.EstimateArgs{Lane: "shop/tests", RemainingItems: new(60)},
		},
		"a new project": {args: core.EstimateArgs{Lane: "blog/session", RemainingItems: new(6)}, stopped: true},
		"short subagents": {
			change: shortSubagents, args: core.EstimateArgs{Lane: "shop/subagent/Explore", RemainingItems: new(20)},
		},
		"many short subagents": {
			change: shortSubagents, args: core.EstimateArgs{Lane: "shop/subagent/Explore", RemainingItems: new(60)}, stopped: true,
		},
		"another agent ran last": {
			change: func(s *subscriber) { s.ran("shop/session", "gpt-x", 10, 5) }, args: core.EstimateArgs{RemainingItems: new(6)},
		},
		"another agent ran beside it": {
			change: func(s *subscriber) { s.ran("blog/session", "gpt-x", 120, 100) },
			args:   core.EstimateArgs{RemainingItems: new(6)}, stopped: true,
		},
		"a session ran beside it": {
			change: func(s *subscriber) { s.ran("blog/session", "claude-y", 120, 100) }, args: core.EstimateArgs{RemainingItems: new(6)},
		},
		"an idle session's old reading": {
			change: func(s *subscriber) { s.read(1, 35) }, args: core.EstimateArgs{RemainingItems: new(6)}, stopped: true,
		},
		"use elsewhere": {
			change: func(s *subscriber) {
				s.ran("shop/session", "claude-y", 2, 0.1)
				s.read(1, 90)
			},
			args: core.EstimateArgs{RemainingItems: new(2), AvgRunMinutes: new(4.5), SuccessRate: new(1.0)},
		},
		"full at an unknown pace": {
			change: func(s *subscriber) {
				s.Usage = nil
				s.read(1, 100)
			},
			args: core.EstimateArgs{RemainingItems: new(1)}, stopped: true,
		},
		"paid past the limit": {
			change: func(s *subscriber) {
				s.read(15, 100)
				s.ran("shop/session", "claude-y", 14, 5)
				s.ran("shop/session", "claude-y", 8, 5)
			},
			args: core.EstimateArgs{RemainingItems: new(6)},
		},
	} {
		host := newSubscriber()
		if c.change != nil {
			c.change(host)
		}
		if c.args.Lane == "" {
			c.args.Lane = "shop/session"
		}
		answer := estimateOn(t, host, c.args)
		if c.stopped {
			if !strings.Contains(answer.Answer, stoppedUntilEleven) || *answer.LikelySeconds < 7200 {
				t.Errorf("%s: %s", name, answer.Answer)
			}
			continue
		}
		host.Usage = nil
		if without := estimateOn(t, host, c.args); !reflect.DeepEqual(answer, without) {
			t.Errorf("%s: readings changed the answer to %s", name, answer.Answer)
		}
	}
}

func estimateOn(t *testing.T, host hostabi.Host, args core.EstimateArgs) core.Answer {
	t.Helper()
	answer, err := core.Estimate(host, core.Request[core.EstimateArgs]{Args: args})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestAWindowThatHasResetIsEmptyAndBeginsNow(t *testing.T) {
	host := newSubscriber()
	for i := range host.Usage {
		host.Usage[i].ResetsAt = minutesAgo(10)
	}
	for items, stopped := range map[int]bool{15: false, 30: true} {
		answer := estimateOn(t, host, core.EstimateArgs{Lane: "shop/session", RemainingItems: &items, Lanes: new(2)})
		if strings.Contains(answer.Answer, "until 2:00 AM tomorrow") != stopped {
			t.Errorf("%d items: %s", items, answer.Answer)
		}
	}
}

func TestAPureCallTakesOnlyTheCallersLimits(t *testing.T) {
	host := newSubscriber()
	request := core.Request[core.EstimateArgs]{
		Args:    core.EstimateArgs{Lane: "shop/session", RemainingItems: new(6)},
		Context: worldAt(noon, "Asia/Tokyo", host.History.Runs),
	}
	for _, limits := range [][]core.UsageLimit{nil, usageLimit(80, 5, 120, 300)} {
		request.Args.Limits = limits
		answer, err := core.Estimate(host, request)
		if err != nil || strings.Contains(answer.Answer, stoppedUntilEleven) != (limits != nil) {
			t.Errorf("%d limits: %s, %v", len(limits), answer.Answer, err)
		}
	}
}

func turnWithMinutesLeft(minutes float64) []core.RunEstimateView {
	return []core.RunEstimateView{{Lane: "shop/session", StartedAt: float64(noon.UnixMilli()), TotalMs: minutes * 60_000}}
}

func TestATurnIsStoppedWhenItWouldFillAWindow(t *testing.T) {
	host := newSubscriber()
	stopOf := func(views []core.RunEstimateView) *core.UsageStop {
		stop, err := core.UsageStopOf(host, "claude-code", host.Usage, views)
		if err != nil {
			t.Fatal(err)
		}
		return stop
	}
	if stopOf(turnWithMinutesLeft(18)) != nil || stopOf(nil) != nil {
		t.Error("twenty points did not last eighteen minutes")
	}
	if stop := stopOf(turnWithMinutesLeft(25)); stop == nil || stop.Full || stop.ResumesAt.Hour() != 23 {
		t.Errorf("a long turn: %v", stop)
	}
	host.read(1, 100)
	if stop := stopOf(nil); stop == nil || !stop.Full {
		t.Errorf("a full window: %v", stop)
	}
}

func TestATurnWithRoomToSpareReadsNoRuns(t *testing.T) {
	host := newSubscriber()
	host.readErr = errors.New("runs were read")
	if stop, err := core.UsageStopOf(host, "claude-code", host.Usage, turnWithMinutesLeft(5)); stop != nil || err != nil {
		t.Error(stop, err)
	}
}

func TestKeptReadingsAreNewsAndBounded(t *testing.T) {
	kept := newSubscriber().Usage
	for name, change := range map[string]func(*hostabi.UsageReading){
		"repeated":          func(r *hostabi.UsageReading) { r.ResetsAt++ },
		"lower":             func(r *hostabi.UsageReading) { r.UsedPercent-- },
		"an earlier period": func(r *hostabi.UsageReading) { r.ResetsAt, r.UsedPercent = minutesAgo(-1), 99 },
		"in milliseconds":   func(r *hostabi.UsageReading) { r.ResetsAt *= 1000 },
		"no length":         func(r *hostabi.UsageReading) { r.WindowMinutes = 0 },
	} {
		reading := kept[len(kept)-1]
		change(&reading)
		if _, changed := core.KeepUsage(kept, []hostabi.UsageReading{reading}); changed {
			t.Errorf("%s: kept", name)
		}
	}
	reading := kept[len(kept)-1]
	for range 1000 {
		reading.At += 18000
		reading.ResetsAt += 18000
		kept, _ = core.KeepUsage(kept, []hostabi.UsageReading{reading})
	}
	if len(kept) != 100 || kept[99] != reading {
		t.Errorf("%d are kept, the last %v", len(kept), kept[len(kept)-1])
	}
}

package core_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

type scenario struct {
	name string
	play func(*session)
}

var (
	twelveMinutes = []float64{700, 760, 730, 690, 780, 730}
	threeMinutes  = []float64{185, 200, 190, 195, 180}
)

var displayScenarios = []scenario{
	{"a steady run counts down calmly, is almost done, and is over once far past every other", func(s *session) {
		s.knows("session", randomLengths(rand.New(rand.NewPCG(6, 6)), 100, 730, 0.02, 0)...).script(0).shows("elapsed 1s").does("save")
		s.tick(10).shows("live ~12m").does("save signal").tick(390).shows("live ~6m").does("")
		first := *s.State.Runs[0].Estimate
		s.expect(first.At == millis(10) && first.Revisions == 1 && first.InitialMs == first.TotalMs && first.Calibration == 0,
			"a first estimate")
		s.tick(first.TotalMs/1000).shows("due almost done").expect(*s.NextTickAt == millis(first.HighMs/1000), "a tick at highMs")
		second := *s.tick(first.HighMs / 1000).does("save signal").State.Runs[0].Estimate
		s.expect(second.OverrunChecked && second.Revisions == 2 && second.InitialMs == first.InitialMs && s.Readouts[0].State == "live",
			"a revision")
		s.tick(1600).shows("over over").tick(1700).shows("over over").does("")
	}},
	{"a run that is first seen far past every other is over", func(s *session) {
		s.knows("session", 1680, 1800, 1800, 1920, 2100).script(0).tick(5700).shows("over over").tick(5800).shows("over over").does("")
	}},
	{"a turn with a long tail is estimated again before its time runs out", func(s *session) {
		s.knows("session", 30, 400, 75, 1500, 20, 180, 60, 900, 45, 240).start(0).tick(10)
		for range 5 {
			before := s.Views[0]
			s.expect(*s.NextTickAt < before.StartedAt+before.TotalMs, "a tick before almost done")
			s.tick((*s.NextTickAt - millis(0)) / 1000).does("save signal")
			s.expect(s.Readouts[0].State == "live" && s.Views[0].TotalMs > before.TotalMs, "a later end")
		}
	}},
	{"a subagent at work lengthens its turn", func(s *session) {
		before := s.start(0).tick(10).Views[0].TotalMs
		s.at(11, core.LiveEvent{Type: "tool", Tool: "Agent"}).does("save").tick(15).does("save signal")
		s.expect(s.Views[0].TotalMs > 1.3*before, "a later end")
	}},
	{"a new person goes by the prior, and a new project by the others", func(s *session) {
		s.start(0).tick(10).shows("live ~1m").at(20, core.LiveEvent{Type: "finish", Outcome: "stopped"})
		s.runs = runsOf(core.ProjectLanes("/home/invented/blog")+"session", slices.Repeat(twelveMinutes, 5)...)
		s.start(30).tick(40).shows("live ~12m")
	}},
	{"a subagent has its own countdown, after its session's", func(s *session) {
		s.knows("session", twelveMinutes...).knows("subagent/scout", threeMinutes...).start(0).
			subagent(5, "a", "s").tick(15).shows("live ~13m", "live ~3m")
		view, signal := s.Views[1], s.Effects[2].Signal
		s.expect(view.Depth == 1 && view.Label == "Scout a" && view.CallID == "call-a" && view.StartedAt == millis(5), "a subagent's view")
		s.expect(signal.SessionID == "s" && signal.Estimate == view, "its view in the signal")
	}},
	{"a wait pauses the run and those above it, not its siblings", func(s *session) {
		s.knows("session", twelveMinutes...).knows("subagent/scout", threeMinutes...).start(0).
			subagent(0, "a", "s").subagent(0, "b", "s").tick(10)
		s.on(20, "wait", "a").does("save signal signal").tick(140).shows("paused ~12m", "paused ~3m", "live ~53s")
		s.expect(s.State.Runs[0].UserWait.Since == millis(20), "userWait.since")
		s.on(150, "resume", "a").does("save signal signal").expect(s.State.Runs[0].UserWait.Ms == 130_000, "userWait.ms")
		s.on(200, "finish", "a").does("record save signal").expect(s.runs[len(s.runs)-1].DurationSeconds == 70, "the working time recorded")
	}},
	{"overlapping waits count once, even when one is corrected afterwards", func(s *session) {
		s.script(0).subagent(0, "a", "s").subagent(0, "b", "s").on(10, "wait", "a").on(30, "wait", "b")
		s.at(50, core.LiveEvent{Type: "resume", RunID: "a", At: millis(15)}).shows("paused 25s", "elapsed 45s", "paused 30s")
		s.on(55, "wait", "a").on(60, "resume", "b").on(70, "finish", "a").shows("elapsed 25s", "elapsed 40s")
	}},
	{"more than a day shows no number", func(s *session) {
		s.knows("session", 200_000, 220_000).start(0).tick(10).shows("live 24h+")
	}},
	{"with nothing to go on a script shows the elapsed time", func(s *session) {
		s.script(0).tick(10).does("save").todo(20, 1, 4).tick(300).shows("elapsed 5m").todo(400, 2, 4).shows("live ~7m")
	}},
}

var triggerScenarios = []scenario{
	{"a run that ends within 10 s is never estimated", func(s *session) {
		s.knows("session", twelveMinutes...).withModel("").start(0).tick(9.999).does("").on(9.999, "finish", "").does("record save").shows()
	}},
	{"a todo change revises at once, but asks the model at most once a minute", func(s *session) {
		first := s.knows("session", 300, 900, 500, 1400, 700, 400).start(0).tick(10).Views[0].TotalMs
		s.todo(12, 1, 6).does("save").expect(*s.NextTickAt == millis(15), "a tick once the number has settled")
		s.tick(15).does("save signal").expect(s.Views[0].TotalMs > 0.8*first, "no collapse after one quick todo")
		s.todo(210, 6, 6).does("save signal").expect(s.Views[0].TotalMs < 0.6*first, "a near end with every todo done")
		s.withModel("").todo(270, 6, 7).rates(`"2":1`).todo(280, 6, 8).does("save").
			expect(*s.NextTickAt == millis(330), "a tick a minute on")
	}},
	{"a resumed run keeps its estimate", func(s *session) {
		before := s.knows("session", twelveMinutes...).start(0).tick(10).Views[0]
		s.withModel("").start(100).expect(s.Views[0] == before && len(s.asks) == 0, "the same view and no question")
	}},
	{"a new type of subagent goes by the project's other subagents", func(s *session) {
		s.knows("subagent/other", threeMinutes...).script(0).subagent(0, "a", "s").tick(10).shows("elapsed 10s", "live ~3m")
	}},
}

func (s *session) guessed(lane string, count int, success bool) *session {
	for _, run := range runsOf(core.ProjectLanes(project)+lane, slices.Repeat([]float64{980}, count)...) {
		run.GuessSeconds, run.Success = 490, success
		s.runs = append(s.runs, run)
	}
	return s
}

var modelScenarios = []scenario{
	{"the model's spread gives totalMs and highMs", func(s *session) {
		s.withModel("").at(0, core.LiveEvent{Type: "start", Project: project, Task: strings.Repeat("é", 4001)})
		s.at(1, core.LiveEvent{Type: "tool", Tool: "Read"}).at(2, core.LiveEvent{
			Type:  "todo",
			Todos: []core.Todo{{Text: "Plan", Status: "completed"}, {Text: "Build"}},
		})
		var body struct {
			Questions map[string]struct{ Criteria []string }
			State     map[string]any
		}
		_ = json.Unmarshal([]byte(s.tick(10).does("save signal ask").asks[0].Body), &body)
		s.expect(len(body.Questions["left"].Criteria) == 10 && body.State["task"] == strings.Repeat("é", 4000) &&
			body.State["project"] == "shop" &&
			body.State["todo_progress"] == "1 of 2 done" && body.State["tool_calls"] == 1.0, "ten levels and the inputs")
		s.rates(`"2":0.5,"3":0.49`).shows("live ~13m").expect(s.Views[0].HighMs > 20*60_000 && s.Views[0].HighMs < 24*60_000,
			"a high mark near 22 min")
		s.settings.RunEstimates = false
		s.tick(11).expect(s.State.Runs[0].Tracking.Task == "" && s.State.Runs[0].Tracking.Todos[0].Text == "",
			"no task text with the model off")
	}},
	{"chat completions answer through log probabilities", func(s *session) {
		s.withModel("chat").start(0).tick(10).expect(strings.Contains(s.asks[0].Body, `"top_logprobs":20`), "a chat question")
		s.replies(200,
			`{"choices":[{"logprobs":{"content":[{"top_logprobs":[{"token":"4","logprob":-0.9},{"token":" 4","logprob":-1},`+
				`{"token":"So","logprob":-2},{"token":"9","logprob":-9999}]}]}}]}`).shows("live ~45m")
	}},
	{"an overrun asks once more and never again", func(s *session) {
		s.withModel("").start(0).tick(10).rates(`"0":1`).shows("live ~1m").tick(100).does("save ask").
			rates(`"0":1`).tick(500).shows("over over").does("")
		s.expect(strings.Contains(s.asks[1].Body, "previous_estimate"), "the previous estimate in the question")
	}},
	{"lasting failures show a mark and passing ones nothing", func(s *session) {
		s.withModel("").start(0)
		for i, c := range []struct {
			status             int
			body, reason, says string
		}{
			{400, `{"detail":"too many levels"}`, "invalid", "too many levels"},
			{422, `{"detail":[{"type":"missing","loc":["body"]}]}`, "invalid", "missing"},
			{401, `{"detail":{"error_type":"authentication_error","message":"bad key"}}`, "auth", "bad key"},
			{400, `{"detail":{"error_type":"api_usage_error","message":"Unknown model"}}`, "unsupported", "Unknown model"},
			{200, `{"choices":[{"logprobs":null}]}`, "unsupported", "log probabilities"},
			{402, `{"error":{"message":"no credit","code":402}}`, "quota", "no credit"},
			{404, `<html>`, "unavailable", "<html>"},
			{429, ``, "rate_limit", ""},
			{529, ``, "network", ""},
		} {
			problem := s.todo(float64(10+60*i), 0, i+1).replies(c.status, c.body).Views[0].Problem
			s.expect(s.State.Runs[0].EstimateFailure.Reason == c.reason && (problem == nil) == (c.says == ""), c.reason)
			s.expect(problem == nil || strings.Contains(problem.Message, c.says) && problem.At == millis(s.seconds), c.says)
		}
		s.todo(600, 0, 99).rates(`"1":1`).shows("live ~3m").expect(s.State.Runs[0].EstimateFailure == nil, "no failure after an answer")
	}},
	{"a busy model is asked again a minute later, once", func(s *session) {
		s.withModel("").script(0).tick(10).replies(429, "").tick(69).does("").tick(70).does("save ask")
		s.replies(429, "").tick(200).does("")
	}},
	{"history keeps answering when the model fails", func(s *session) {
		s.knows("session", twelveMinutes...).withModel("").start(0).tick(10).replies(401, "no").
			shows("live ~12m").expect(s.Views[0].Problem != nil, "the mark too")
		s.todo(70, 0, 3).rates(`"1":1`).shows("live ~3m").todo(130, 1, 3).shows("live ~2m")
		s.at(131, core.LiveEvent{Type: "model", Ask: 3, Failure: "timeout"}).shows("live ~10m")
	}},
	{"five finished runs calibrate the model", func(s *session) {
		s.guessed("session", 4, true).guessed("session", 1, false).guessed("subagent/scout", 1, true).
			withModel("").start(0).tick(10).rates(`"2":1`).shows("live ~8m")
		s.on(980, "finish", "").expect(s.runs[len(s.runs)-1].GuessSeconds == 490, "the first guess recorded")
		e := s.start(1000).tick(1010).rates(`"2":1`).shows("live ~16m").State.Runs[0].Estimate
		s.expect(e.Calibration == 2 && e.InitialMs == 490_000, "a factor of 2")
		s.subagent(1010, "a", "s").tick(1020).rates(`"2":1`).shows("live ~16m", "live ~8m")
	}},
	{"a failed run teaches nothing and a stopped one is no sample", func(s *session) {
		s.withModel("").start(0).tick(10).rates(`"2":1`).at(50, core.LiveEvent{Type: "finish", Outcome: "failed"})
		s.expect(!s.runs[0].Success && s.runs[0].GuessSeconds == 0, "a failure with no guess")
		s.start(60).at(90, core.LiveEvent{Type: "finish", Outcome: "stopped"}).does("save")
	}},
}

var disorderScenarios = []scenario{
	{"a stop that is unknown or repeated records nothing", func(s *session) {
		s.start(0).on(5, "finish", "ghost").does("save").on(6, "finish", "").does("record save").on(7, "finish", "").does("save")
		s.at(8, core.LiveEvent{Type: "start", RunID: "ghost", At: millis(1)}).shows()
		s.tick(700).does("save").expect(s.State == nil && s.NextTickAt == nil, "no state")
	}},
	{"a run with no stop expires and is no sample", func(s *session) {
		s.script(0).subagent(0, "a", "s").on(5*3600, "tool", "").tick(6*3600).shows("elapsed 6h").tick(11*3600).
			shows().expect(len(s.runs) == 0, "no sample")
	}},
	{"a turn that has died is not kept alive by its own estimates", func(s *session) {
		s.start(0).tick(10).tick(3600).tick(5 * 3600).tick(6 * 3600).shows()
	}},
	{"a restart discards the interrupted run and its subagents", func(s *session) {
		s.start(0).subagent(1, "a", "s").on(2, "wait", "a").at(30, core.LiveEvent{Type: "start", Restart: true}).
			shows("elapsed 1s").does("save signal")
	}},
	{"a reply to an earlier question is ignored", func(s *session) {
		s.withModel("").start(0).tick(10).todo(70, 0, 2).at(71, core.LiveEvent{Type: "model", Ask: 1, Status: 401}).does("")
	}},
	{"a host's own record replaces the tracker's", func(s *session) {
		sample := hostabi.Run{Lane: "subagent:leaf", StartedAt: hostabi.InstantOf(noon), DurationSeconds: 40, Success: true}
		s.subagent(0, "a", "elsewhere").at(90, core.LiveEvent{Type: "finish", RunID: "a", Sample: &sample}).expect(slices.Equal(s.runs,
			hostabi.Runs{sample}), "that one run")
	}},
}

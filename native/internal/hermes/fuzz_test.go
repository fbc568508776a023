package hermes

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// answers checks that the core can use what was read, sent as JSON as it is to the WASI module.
func answers(t *testing.T, args core.EstimateArgs, world core.World) {
	world.Now = new(hostabi.Instant(1.8e9))
	request, err := json.Marshal(map[string]any{"op": "estimate", "args": args, "world": world})
	var reply struct{ Status, Code string }
	if data := core.Call(nil, request); err != nil || json.Unmarshal(data, &reply) != nil ||
		reply.Status == "" && reply.Code != "limit_exceeded" {
		t.Fatalf("%s, %v\ngot %s", request, err, data)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("timezone: Europe/Dublin\nplugins:\n  enabled: [eta]\n  disabled: other\n  entries:\n    " +
		"eta:\n      settings: {read_history: off, timezone: '${UNSET}'}\n")
	f.Add("kanban:\n  max_in_progress: 2.0\n  max_in_progress_per_profile: -1\n  failure_limit: 3\n  " +
		"review_dispatch: yes\n  dispatch_interval_seconds: 1e1\n  default_assignee: a\n")
	f.Add("base: &b {failure_limit: many, dispatch_in_gateway: ~}\nkanban: &k\n  <<: [*b, *k]\n")
	home := Home{Path: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string) {
		write(t, home.ConfigPath(), text)
		config, err := home.Config()
		if err != nil {
			if !strings.Contains(err.Error(), home.ConfigPath()) {
				t.Fatalf("%v does not name the file", err)
			}
			return
		}
		d := config.Dispatch
		if min(d.MaxInProgress, d.MaxInProgressPerProfile, d.FailureLimit) < 0 || !(d.IntervalSeconds >= 0 && d.IntervalSeconds < 1e9) {
			t.Fatalf("got %+v", d)
		}
		if !reflect.ValueOf(d).IsZero() {
			board := hostabi.Board{Dispatch: &d, Tasks: []hostabi.Task{{ID: "t", Assignee: "a", Status: "ready"}}}
			answers(t, core.EstimateArgs{KanbanAssignee: "a", AvgRunMinutes: new(5.0)}, core.World{Kanban: &board})
		}
	})
}

func FuzzJobs(f *testing.F) {
	sample, err := os.ReadFile("../../../testdata/hermes/jobs.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(sample))
	f.Add("\ufeff" + `{"a": {"enabled": false, "paused_at": "2027-01-05 09:00"}, "b": null}`)
	f.Add(`[{"id": 12, "next_run_at": 1.8e09, "paused_at": false}]`)
	home := Home{Path: f.TempDir()}
	if err := os.Mkdir(home.CronPath(), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		write(t, home.jobsPath(), text)
		cron, err := home.Cron(hostabi.CronQuery{})
		if err != nil {
			if !strings.Contains(err.Error(), home.jobsPath()) {
				t.Fatalf("%v does not name the file", err)
			}
			return
		}
		if !json.Valid([]byte(withoutBOM([]byte(text)))) {
			t.Fatalf("read %+v from a broken file", cron)
		}
		if len(cron.Jobs) > 0 {
			cron.Jobs[0].ID = "first"
			answers(t, core.EstimateArgs{CronJob: "first", AvgRunMinutes: new(5.0)}, core.World{Cron: &cron})
		}
	})
}

// FuzzPast reads a delegation's result, both as a message and as a background task.
func FuzzPast(f *testing.F) {
	f.Add(`{"results":[{"task_index":0,"status":"completed","duration_seconds":9e01},`+
		`{"task_index":1,"status":"timeout","duration_seconds":4.5}]}`, false)
	f.Add(`{"status":"failed","duration_seconds":30}`, true)
	f.Add(`{"status":"dispatched","inline_results":[{"status":"error","duration_seconds":1}]}`, false)
	f.Fuzz(func(t *testing.T, result string, abandoned bool) {
		const ended = 1.8e9
		r := pastReader{cutOff: ended}
		for _, c := range append(childrenInMessage([]byte(result)), childrenInBackground([]byte(result), abandoned)...) {
			r.add("leaf", c, ended, false)
		}
		for _, past := range r.Runs {
			run := past.Run
			if !(run.DurationSeconds > 0 && run.StartedAt > 0) || run.StartedAt != ended-hostabi.Instant(run.DurationSeconds) {
				t.Fatalf("got %+v", run)
			}
		}
		if len(r.Runs) > 0 && !json.Valid([]byte(result)) {
			t.Fatalf("read %+v from a torn result", r.Runs)
		}
	})
}

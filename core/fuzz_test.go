package core_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"path/filepath"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/eta/eta/core"
)

func FuzzCall(f *testing.F) {
	for _, request := range recordedRequests(f) {
		f.Add(request)
	}
	f.Fuzz(func(t *testing.T, request string) { soundReply(t, request) })
}

// FuzzCallValues reaches past the decoder, where few changes of a byte get. Each three bytes of edits put
// an extreme value, or another of the request's own, in the place of one value. What it finds is
// kept as a seed of FuzzCall, whose inputs do not shift when the cases change.
func FuzzCallValues(f *testing.F) {
	requests := recordedRequests(f)
	for i := range requests {
		f.Add(uint8(i), []byte{0, byte(i), byte(i), 0, 2, byte(3 * i), 0, byte(7 * i), 1})
	}
	extremes := strings.Fields(`0 1 -1 2 0.5 0.999999 1e-9 5e-324 23 1000 100000 5270400 1e9 1799150400 1799150400000 221845392000
		9223372036854775807 -9223372036854775808 1e300 1.7e308 -1.7e308 null true false "" "Pacific/Apia"`)
	f.Fuzz(func(t *testing.T, pick uint8, edits []byte) {
		request := requests[int(pick)%len(requests)]
		for edits = edits[:min(len(edits), 18)]; len(edits) >= 3; edits = edits[3:] {
			values := jsonValue.FindAllStringSubmatchIndex(request, -1)
			place := (int(edits[0])<<8 | int(edits[1])) % len(values)
			other := values[(place+int(edits[2]))%len(values)]
			value := request[other[2]:other[3]]
			if edits[2] < 192 {
				value = extremes[int(edits[2])%len(extremes)]
			}
			request = request[:values[place][2]] + value + request[values[place][3]:]
		}
		soundReply(t, request)
	})
}

var jsonValue = regexp.MustCompile(`[:\[,]("[^"]*"|[\w.+-]+)[,\]}]`)

// recordedRequests gives the cases' requests, without those that differ from an earlier one only in values.
func recordedRequests(f *testing.F) (requests []string) {
	paths, _ := filepath.Glob("../testdata/cases/*.jsonl")
	shapes := map[string]bool{}
	for _, path := range paths {
		eachLine(f, path, func(c recordedCase) {
			names := regexp.MustCompile(`"\w+":|"(op|type|method)":"\w+"`).FindAllString(string(c.Request), -1)
			slices.Sort(names)
			if shape := strings.Join(slices.Compact(names), ""); !shapes[shape] {
				shapes[shape], requests = true, append(requests, string(c.Request))
			}
		})
	}
	if len(requests) == 0 {
		f.Fatal("no cases")
	}
	// These have every argument and few runs, so that a change is likely to matter.
	const world = `"world":{"now":1799150400,"timezone":"UTC","runs":[
		{"lane":"a","started_at":1799140000,"duration_seconds":60,"guess_seconds":90,
		"item":"x","tags":{"size":1},"batch":"a"},
		{"lane":"a","started_at":1799150000,"duration_seconds":200,"success":false}]}}`
	for _, method := range []string{"formula", "simulation"} {
		requests = append(requests, `{"op":"estimate","args":{"lane":"a","remaining_items":5,"queue_ahead":1,
			"lanes":2,"running_minutes":[1],
			"retry_failures":true,"avg_run_minutes":null,"success_rate":null,"daily_run_cap":null,"runs_left_today":null,"reset_hour":3,
			"review_minutes":1,"waiting_on":"","guess_minutes":null,"deadline":"2h","curve":true,"method":"`+method+`"},`+world)
		requests = append(requests, `{"op":"estimate","args":{"lane":"a","remaining_items":5,"lanes":2,"batch":"b","timeline":true,
			"items":[{"item":"x","running_minutes":1,"tags":{"size":2}},{"item":"y","after":["x"],"guess_minutes":3,"lane":"a"}],
			"limits":[{"used_percent":70,"resets_at":1799157600,"window_minutes":300,"percent_per_run":10}],"method":"`+method+`"},`+world)
	}
	return requests
}

// soundReply holds a reply to what is true of every reply.
func soundReply(t *testing.T, request string) {
	data := cheapCall(t, request)
	var reply map[string]any
	if json.Unmarshal(data, &reply) != nil || !utf8.Valid(data) || bytes.ContainsRune(data, '\n') || reply["code"] == "internal" {
		t.Fatalf("%s\ngot %s", request, data)
	}
	if again := core.Call(nil, []byte(request)); !bytes.Equal(data, again) {
		t.Fatalf("%s\ngot %s\nand %s", request, data, again)
	}
	for _, garble := range []string{"NaN", "Inf", "%!"} {
		// A reply may quote its request, in which a letter may also be escaped.
		quoted := strings.Contains(strings.ToLower(request), strings.ToLower(garble)) || strings.Contains(request, `\u`)
		if reply["error"] == nil && !quoted && bytes.Contains(data, []byte(garble)) {
			t.Fatalf("%s\ngot %s in %s", request, garble, data)
		}
	}
	if fault := misfit(reply); fault != "" {
		t.Fatalf("%s\n%s in %s", request, fault, data)
	}
}

// cheapCall fails on a small request that is costly. Time counts only while fuzzing, so go test stays steady.
func cheapCall(t *testing.T, request string) []byte {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before, began := allocated(), time.Now()
	reply := core.Call(nil, []byte(request))
	megabytes, took := (allocated()-before)>>20, time.Since(began)
	if len(request) < 1<<16 && (megabytes > 500 || took > 2*time.Second && flag.Lookup("test.fuzz").Value.String() != "") {
		t.Fatalf("%s\ntook %v and %d MiB", request, took, megabytes)
	}
	return reply
}

// ascending lists the fields of one object that are in order, with the bounds that they lie between.
var ascending = [][]any{
	{0.0, "p10", "p50", "p80", "p90", "p95"},
	{0.0, "likely_seconds", "worst_seconds"},
	{0.0, "start_seconds", "end_seconds"},
	{0.0, "median_run_seconds", "slow_run_seconds"},
	{0.0, "typical_run_minutes", "slow_run_minutes"},
	{0.0, "runs_3h", "runs_24h", "runs_total"},
	{0.0, "done_by_likely", "done_by_worst", 1.0},
	{0.0, "chance_by_deadline", 1.0},
	{0.0, "success_rate", 1.0},
	{0.0, "runs_needed"},
	{0.0, "leftMs"},
	{0.0, "workedMs"},
}

// misfit names a figure that is out of order or range, at any depth.
func misfit(value any) string {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		curve, _ := object["curve_seconds"].([]any)
		for _, row := range append(slices.Clip(ascending), curve) {
			var figures []float64
			for _, cell := range row {
				if name, ok := cell.(string); ok {
					cell = object[name]
				}
				if figure, ok := cell.(float64); ok {
					figures = append(figures, figure)
				}
			}
			if !slices.IsSorted(figures) {
				text, _ := json.Marshal(row)
				return string(text) + " is out of order"
			}
		}
		for _, name := range []string{"as_of", "likely_at", "worst_at", "deadline_at"} {
			if text, ok := object[name].(string); ok {
				if _, err := time.Parse(time.RFC3339, text); err != nil {
					return name + " is not a time"
				}
			}
		}
		inner = slices.Collect(maps.Values(object))
	}
	for _, member := range inner {
		if fault := misfit(member); fault != "" {
			return fault
		}
	}
	return ""
}

// FuzzLiveEvents plays a session. Each three bytes are a pause, an event and the runs that it names.
func FuzzLiveEvents(f *testing.F) {
	f.Add([]byte{0, 0, 0, 1, 0, 1, 4, 3, 1, 9, 4, 1, 5, 5, 0, 4, 9, 0, 0, 10, 0, 9, 7, 1, 3, 7, 0}, true)
	f.Add([]byte{0, 2, 0, 1, 0, 1, 1, 0, 6, 4, 3, 2, 4, 3, 17, 9, 68, 2, 2, 1, 1, 200, 9, 0, 0, 8, 0}, false)
	events := []core.LiveEvent{
		{Type: "start", Project: project}, {Type: "start", Restart: true, Item: "x", Batch: "b"},
		{Type: "start", Project: project, AtOnce: true, Task: "private"},
		{Type: "wait"}, {Type: "resume"}, {Type: "todo", Done: 1, Total: 3}, {Type: "todo", Todo: &core.Todo{ID: "1", Text: "private"}},
		{Type: "finish"}, {Type: "end"}, {Type: "tick"}, {Type: "model", Ask: 1, Body: `{"answers":{"left":{"probabilities":{"2":1}}}}`},
		{Type: "model", Ask: 2, Status: 500}, {Type: "tool", Tool: "Agent", AgentType: "scout", Task: "private"},
		{Type: "finish", Outcome: "failed"},
		{Type: "todo", Done: 3, Total: 3}, {Type: "finish", Outcome: "stopped"},
	}
	f.Fuzz(func(t *testing.T, script []byte, model bool) {
		s := newSession(t).knows("session", 60, 90, 400)
		s.settings.RunEstimates = model
		for script = script[:min(len(script), 90)]; len(script) >= 3; script = script[3:] {
			ids, event := []string{"s", "a", "b", "c"}, events[script[1]%16]
			now := s.seconds + float64(script[0])*float64(script[0])
			event.At = millis(now - 7*float64(script[1]/16))
			event.RunID, event.WaitID = ids[script[2]%4], []string{"", "x", "y", "z"}[script[2]/16%4]
			if event.RunID != "s" {
				event.ParentID = ids[script[2]/4%4]
			}
			s.at(now, event).isSound()
			state, _ := json.Marshal(s.State)
			s.expect(model || !bytes.Contains(state, []byte("private")), "no task kept without the model")
		}
	})
}

func (s *session) isSound() {
	s.t.Helper()
	now, seen := millis(s.seconds), map[string]bool{}
	for i, view := range s.Views {
		s.expect(!seen[view.RunID], "each run once")
		seen[view.RunID] = true
		s.expect(view.WaitMs >= 0 && view.WaitMs+s.Readouts[i].WorkedMs <= now-view.StartedAt, "work and waits within the run's life")
		s.expect(view.HighMs >= view.TotalMs && view.TotalMs >= 0, "an ordered estimate")
	}
	s.expect(s.NextTickAt == nil || *s.NextTickAt > now, "the next tick in the future")
	for _, run := range s.runs {
		s.expect(run.DurationSeconds > 0 && 1000*(float64(run.StartedAt)+run.DurationSeconds) <= now+1, "only runs that have ended")
	}
	if s.State != nil {
		for _, run := range s.State.Runs {
			for _, wait := range run.Tracking.Waits {
				s.expect(wait.To > 0 || seen[wait.RunID], "no pause for a run that is gone")
			}
		}
	}
}

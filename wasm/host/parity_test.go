package host_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The native side needs zones on a machine that has none.

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// world serves a request's world through host functions.
type world struct {
	At     *hostabi.Instant `json:"now"`
	Zone   string           `json:"timezone,omitempty"`
	Stored hostabi.Runs     `json:"runs,omitempty"`
	Board  *hostabi.Board   `json:"kanban,omitempty"`
	Jobs   *hostabi.Cron    `json:"cron,omitempty"`
}

func (w *world) Now() (time.Time, error) { return w.At.Time(), nil }

func (w *world) Timezone() (hostabi.Zone, error) {
	if w.Zone == "" {
		return hostabi.Zone{}, hostabi.ErrUnavailable
	}
	return hostabi.Zone{Name: w.Zone}, nil
}

func (w *world) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	return hostabi.History{Runs: slices.DeleteFunc(slices.Clone(w.Stored), func(run hostabi.Run) bool {
		return query.Lane != "" && run.Lane != query.Lane || !strings.HasPrefix(run.Lane, query.Prefix)
	})}, nil
}

func (w *world) AppendRun(run hostabi.Run) error {
	repeats := func(old hostabi.Run) bool { return run.ID != "" && old.ID == run.ID && old.Lane == run.Lane }
	if !slices.ContainsFunc(w.Stored, repeats) {
		w.Stored = append(w.Stored, run)
	}
	return nil
}

func (w *world) Kanban(hostabi.KanbanQuery) (hostabi.Board, error) { return ifPresent(w.Board) }
func (w *world) Cron(hostabi.CronQuery) (hostabi.Cron, error)      { return ifPresent(w.Jobs) }

func ifPresent[T any](source *T) (value T, err error) {
	if source == nil {
		return value, hostabi.ErrUnavailable
	}
	return *source, nil
}

type recordedCase struct {
	Name    string
	Request json.RawMessage
	Reply   json.RawMessage
}

func recordedCases(t *testing.T) (cases []recordedCase) {
	files, _ := filepath.Glob("../../testdata/cases/*.jsonl")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
			var c recordedCase
			if err := decoder.Decode(&c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata/cases")
	}
	return cases
}

// withoutWorld moves a request's world into a new Host. It fails for a world that is itself at fault,
// which no host could serve.
func withoutWorld(request []byte) (*world, []byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(request, &fields); err != nil {
		return nil, nil, err
	}
	var w world
	decoder := json.NewDecoder(bytes.NewReader(fields["world"]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&w); err != nil {
		return nil, nil, err
	}
	if w.At == nil {
		return nil, nil, errors.New("the world has no now")
	}
	delete(fields, "world")
	var rest bytes.Buffer
	encoder := json.NewEncoder(&rest)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(fields)
	return &w, rest.Bytes(), err
}

func TestParity(t *testing.T) {
	module := open(t, host.Options{})
	builds := map[string]func(*testing.T, hostabi.Host, []byte) string{
		"native": func(_ *testing.T, h hostabi.Host, request []byte) string { return string(core.Call(h, request)) },
		"wasm":   func(t *testing.T, h hostabi.Host, request []byte) string { return call(t, module, h, string(request)) },
	}
	for _, c := range recordedCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			want := string(c.Reply)
			for build, answer := range builds {
				if got := answer(t, nil, c.Request); got != want {
					t.Errorf("%s with a world:\n got %s\nwant %s", build, got, want)
				}
				w, request, err := withoutWorld(c.Request)
				if err != nil {
					if !strings.HasPrefix(want, `{"error":`) {
						t.Errorf("the core accepts a world that the test host cannot serve: %v", err)
					}
					continue
				}
				if got := answer(t, w, request); got != want {
					t.Errorf("%s through host functions:\n got %s\nwant %s", build, got, want)
				}
			}
		})
	}
}

// faulty is a world in which one method does what fail does.
type faulty struct {
	*world
	method string
	fail   func() error
}

func unless[T any](f faulty, method string, answer func() (T, error)) (value T, err error) {
	if f.method == method {
		return value, f.fail()
	}
	return answer()
}

func (f faulty) Now() (time.Time, error)         { return unless(f, "Now", f.world.Now) }
func (f faulty) Timezone() (hostabi.Zone, error) { return unless(f, "Timezone", f.world.Timezone) }

func (f faulty) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	return unless(f, "Runs", func() (hostabi.History, error) { return f.world.Runs(query) })
}

func (f faulty) AppendRun(run hostabi.Run) error {
	if f.method == "AppendRun" {
		return f.fail()
	}
	return f.world.AppendRun(run)
}

func TestHostFaultsReadAsTheyDoNatively(t *testing.T) {
	module := open(t, host.Options{})
	const record = `{"op":"record_run","args":{"lane":"writer","duration_minutes":1.5,"ok":true}}`
	for method, request := range map[string]string{"Now": estimate, "Timezone": estimate, "Runs": estimate, "AppendRun": record} {
		for _, fault := range []error{
			hostabi.ErrUnavailable,
			fmt.Errorf("switched off by \"Zoë\": %w", hostabi.ErrUnavailable),
			errors.New("disk <full>"),
		} {
			asked := 0
			h := faulty{inventedWorld(20), method, func() error { asked++; return fault }}
			if got, want := call(t, module, h, request), string(core.Call(h, []byte(request))); got != want || asked < 2 {
				t.Errorf("%s failing %d times with %q:\n got %s\nwant %s", method, asked, fault, got, want)
			}
		}
	}
}

func TestOddRequestsReadAsTheyDoNatively(t *testing.T) {
	module := open(t, host.Options{})
	for _, request := range []string{"", "{", "null", "\xff\x00", strings.Repeat("[", 100_000), estimate} {
		if got, want := call(t, module, nil, request), string(core.Call(nil, []byte(request))); got != want {
			t.Errorf("%.20q:\n got %s\nwant %s", request, got, want)
		}
	}
}

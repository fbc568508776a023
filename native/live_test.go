package native_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
	"github.com/eta/eta/native/internal/sessions"
)

// liveFolder is a scratch eta folder, whose hosts hand their questions to asks.
type liveFolder struct {
	*testing.T
	path string
	asks []core.ModelAsk
}

func newLiveFolder(t *testing.T) *liveFolder {
	f := &liveFolder{T: t, path: filepath.Join(t.TempDir(), "eta")}
	t.Setenv("ETA_HOME", f.path)
	t.Setenv("HERMES_HOME", "")
	return f
}

func (f *liveFolder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *liveFolder) at(seconds int, store string) *native.Host {
	host, err := native.Open(native.Options{
		Store: store, StoreWait: 200 * time.Millisecond, Now: time.Unix(1_800_000_000+int64(seconds), 0),
		Ask: func(ask core.ModelAsk) { f.asks = append(f.asks, ask) },
	})
	f.check(err)
	return host
}

func (f *liveFolder) send(host *native.Host, event core.LiveEvent) {
	f.Helper()
	_, err := host.Live(event)
	f.check(err)
}

func (f *liveFolder) list(host *native.Host, filter native.SessionFilter) []core.SessionRow {
	rows, err := host.Sessions(filter)
	f.check(err)
	return rows
}

func (f *liveFolder) set(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		f.check(f.at(0, "").SetSetting(pairs[i], pairs[i+1]))
	}
}

// onDisk gives every file's name, time and content.
func (f *liveFolder) onDisk() string {
	var all strings.Builder
	f.check(filepath.Walk(f.path, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			data, _ := os.ReadFile(path)
			fmt.Fprintln(&all, path, info.ModTime(), string(data))
		}
		return err
	}))
	return all.String()
}

func (f *liveFolder) file(session string) string {
	return filepath.Join(f.path, "live", "running", string(sessions.KeyOf(session))+".json")
}

func starts(session string) core.LiveEvent {
	return core.LiveEvent{Type: "start", SessionID: session, Lane: "deploy", Task: "repaint the lighthouse"}
}

func TestSessionKeepsItsStore(t *testing.T) {
	f, other := newLiveFolder(t), filepath.Join(t.TempDir(), "other.db")
	f.check(f.at(0, other).AppendRun(hostabi.Run{Lane: "deploy", StartedAt: 1_799_990_000, DurationSeconds: 300, Success: true}))
	f.send(f.at(0, other), starts("a"))
	if rows := f.list(f.at(11, ""), native.SessionFilter{}); len(rows) != 1 || !rows[0].RunEstimates[0].Estimated() {
		t.Errorf("a tick did not read the session's store: %+v", rows)
	}
	before, only := f.onDisk(), native.SessionFilter{ThisStore: true}
	if len(f.list(f.at(12, ""), only)) != 0 || len(f.list(f.at(12, other), only)) != 1 {
		t.Error("ThisStore chose wrongly")
	}
	if f.onDisk() != before {
		t.Error("listing wrote something")
	}
	f.send(f.at(60, ""), core.LiveEvent{Type: "finish", SessionID: "a"})
	if history, _ := f.at(60, other).Runs(hostabi.RunsQuery{}); len(history.Runs) != 2 {
		t.Errorf("the session's store has %+v", history.Runs)
	}
}

func TestFailedRecordStillEndsTheRun(t *testing.T) {
	f := newLiveFolder(t)
	f.send(f.at(0, ""), starts("a"))
	f.check(os.WriteFile(filepath.Join(f.path, "data.db"), []byte(strings.Repeat("no database ", 100)), 0o600))
	if _, err := f.at(5, "").Live(core.LiveEvent{Type: "finish", SessionID: "a"}); err == nil {
		t.Error("the store's fault was not returned")
	}
	if rows := f.list(f.at(6, ""), native.SessionFilter{}); len(rows) != 0 {
		t.Errorf("still running: %+v", rows)
	}
}

func TestBadSessionsHideNoOthers(t *testing.T) {
	f := newLiveFolder(t)
	host := f.at(0, "")
	f.send(host, starts("good"))
	f.check(os.WriteFile(f.file("cut"), []byte(`{"format":1,"sta`), 0o600))
	f.check(os.WriteFile(f.file("newer"), []byte(`{"format":2,"state":[]}`), 0o600))
	if rows := f.list(host, native.SessionFilter{}); len(rows) != 1 {
		t.Errorf("listed %+v", rows)
	}
	f.send(host, starts("cut"))
	if _, err := host.Live(starts("newer")); err == nil || !strings.Contains(err.Error(), "upgrade eta") {
		t.Errorf("a newer session gave %v", err)
	}
	if checks := fmt.Sprint(native.Diagnose(native.Options{})); !strings.Contains(checks, "live problem") {
		t.Errorf("the doctor found %s", checks)
	}
}

func TestLockedSessionGivesUp(t *testing.T) {
	f := newLiveFolder(t)
	unlock, err := sessions.Folder(filepath.Join(f.path, "live")).Lock(sessions.KeyOf("a"), time.Minute)
	f.check(err)
	if _, err := f.at(0, "").Live(starts("a")); err == nil || !strings.Contains(err.Error(), "locked") {
		t.Errorf("got %v", err)
	}
	unlock()
	f.send(f.at(0, ""), starts("a"))
}

func TestSessionLimitYieldsToAbandonedOnes(t *testing.T) {
	f := newLiveFolder(t)
	host := f.at(0, "")
	for i := range 1000 {
		f.send(host, starts(fmt.Sprint(i)))
	}
	if _, err := host.Live(starts("more")); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
	f.check(os.Chtimes(f.file("7"), time.Time{}, time.Now().Add(-7*time.Hour)))
	f.send(f.at(7*3600, ""), starts("more"))
}

func TestTaskTextLeavesTheDisk(t *testing.T) {
	for name, end := range map[string]func(*liveFolder){
		"finish":    func(f *liveFolder) { f.send(f.at(5, ""), core.LiveEvent{Type: "finish", SessionID: "a"}) },
		"abandoned": func(f *liveFolder) { f.list(f.at(7*3600, ""), native.SessionFilter{}) },
		"model off": func(f *liveFolder) { f.set("runEstimates", "off") },
		"by hand": func(f *liveFolder) {
			f.check(os.Remove(filepath.Join(f.path, "settings.json")))
			f.list(f.at(1, ""), native.SessionFilter{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t)
			f.set("model_url", "http://127.0.0.1/unused", "runEstimates", "on")
			f.send(f.at(0, ""), starts("a"))
			held := strings.Contains(f.onDisk(), "lighthouse")
			end(f)
			if !held || strings.Contains(f.onDisk(), "lighthouse") {
				t.Errorf("held at first: %v; now:\n%s", held, f.onDisk())
			}
		})
	}
}

func TestModelCalls(t *testing.T) {
	const key = "invented/Key0123456789"
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	sure := answer(200, `{"answers":{"left":{"probabilities":{"2":1}}}}`)
	for name, test := range map[string]struct {
		keyEnv, format, authorization, problem string
		calls                                  int32
		serve                                  http.HandlerFunc
	}{
		"an answer":    {"MY_KEY", "", "Bearer " + key, "", 1, sure},
		"another host": {"", "", "", "", 1, sure},
		"chat": {"", "Chat", "", "",
			1, answer(200, `{"choices":[{"logprobs":{"content":[{"top_logprobs":[{"token":"2","logprob":0}]}]}}]}`)},
		"a missing key": {"UNSET_KEY", "", "", "auth UNSET_KEY is not set", 0, sure},
		"an echoed key": {"MY_KEY", "", "Bearer " + key, "auth bad [key], or [key]...",
			1, answer(401, `{"detail":"bad invented\/Key0123456789, or invented/K..."}`)},
		"a redirect":       {"", "", "", "unavailable model_url redirects", 1, answer(307, "")},
		"an endless reply": {"", "", "", "unavailable the reply is over", 1, answer(200, strings.Repeat(" ", 2<<20))},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t)
			t.Setenv("MY_KEY", key)
			t.Setenv("TYPESAFE_API_KEY", key)
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				calls.Add(1)
				if body, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") != test.authorization ||
					!strings.Contains(string(body), "lighthouse") {
					t.Errorf("received %v %s", r.Header, body)
				}
				test.serve(w, r)
			}))
			defer server.Close()
			f.set("model_url", server.URL, "model_key_env", test.keyEnv, "model_format", test.format, "run-estimates", "true")
			f.send(f.at(0, ""), starts("a"))
			host := f.at(10, "")
			f.list(host, native.SessionFilter{})
			f.check(host.AskModel(t.Context(), f.asks[0]))
			view := f.list(host, native.SessionFilter{})[0].RunEstimates[0]
			if test.problem == "" && view.TotalMs != 490_000 || test.problem != "" &&
				!strings.Contains(fmt.Sprint(view.Problem), test.problem) {
				t.Errorf("the view is %+v with %v", view, view.Problem)
			}
			if calls.Load() != test.calls || strings.Contains(f.onDisk(), "Key0123") {
				t.Errorf("%d calls, and on disk:\n%s", calls.Load(), f.onDisk())
			}
		})
	}
}

func TestKeysAreRefusedAsSettings(t *testing.T) {
	host := newLiveFolder(t).at(0, "")
	for _, pair := range [][2]string{
		{"model_key_env", "sk-or-v1-invented"}, {"model_key_env", "ts_invented0123"}, {"model_key_env", "INVENTED0123456789ABCDEF"},
		{"model_url", "http://me:invented@127.0.0.1/"}, {"model_url", "http://127.0.0.1/?api_key=invented"}, {"model_url", "invented"},
	} {
		if err := host.SetSetting(pair[0], pair[1]); err == nil || strings.Contains(strings.ToLower(err.Error()), "invented") {
			t.Errorf("%v gave %v", pair, err)
		}
	}
}

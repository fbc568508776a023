package past

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/driver"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/setup"
)

// All sessions and runs here are invented.
const stateTables = `CREATE TABLE sessions (id, source, parent_session_id, started_at);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_call_id, tool_calls, tool_name, timestamp);
CREATE INDEX by_session ON messages (session_id, timestamp);`

const hermesEtaTables = `PRAGMA journal_mode=wal;
CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY AUTOINCREMENT, lane TEXT NOT NULL, started_at REAL NOT NULL,
  duration_s REAL NOT NULL, ok INTEGER NOT NULL, source TEXT NOT NULL DEFAULT 'manual');
CREATE INDEX IF NOT EXISTS runs_lane ON runs(lane, started_at);
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);`

// delegated is a session whose one child took that many seconds and ended at that time.
func delegated(session string, seconds, ended int) string {
	return fmt.Sprintf(`INSERT INTO sessions VALUES ('child', 'subagent', '%[1]s', %[3]d);`, session, seconds, ended) +
		toolResult(session, "call", fmt.Sprintf(`{"results": [{"status": "completed", "duration_seconds": %d}]}`, seconds), ended)
}

func toolResult(session, call, content string, ended int) string {
	return fmt.Sprintf(`INSERT INTO messages VALUES (NULL, '%s', 'tool', '%s', '%s', NULL, 'delegate_task', %d);`,
		session, content, call, ended)
}

// pastHome is a Hermes home in a scratch folder.
type pastHome struct {
	testing.TB
	hermes.Home
}

func newPastHome(t testing.TB) pastHome {
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	return pastHome{t, hermes.Home{Path: t.TempDir()}}
}

func (p pastHome) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p pastHome) read(path string) []byte {
	p.Helper()
	data, err := os.ReadFile(path)
	p.must(err)
	return data
}

// sql runs a script and gives the rows of the query after it, if there is one.
func (p pastHome) sql(path, script string, query ...string) (rows []string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	conn, err := sqlite3.Open(path)
	p.must(err)
	defer conn.Close()
	p.must(conn.Exec(script))
	for _, text := range query {
		stmt, _, err := conn.Prepare(text)
		p.must(err)
		for stmt.Step() {
			rows = append(rows, stmt.ColumnText(0))
		}
		p.must(stmt.Close())
	}
	return rows
}

func (p pastHome) setup() *setup.Setup {
	p.Helper()
	host, err := setup.Open(setup.Choices{HermesHome: p.Path})
	p.must(err)
	return host
}

func (p pastHome) set(key, value string) {
	p.Helper()
	_, err := p.setup().Settings.Set(key, value)
	p.must(err)
}

// wantPast checks the imported runs, each as "role seconds ok", shortest first.
func (p pastHome) wantPast(want ...string) {
	p.Helper()
	done := ImportOnce(p.setup())
	got := p.sql(p.StorePath(), "",
		`SELECT printf('%s %g %d', substr(lane, 10), duration_s, ok) FROM runs WHERE source = 'history' ORDER BY duration_s`)
	if done == nil || done.Imported != len(want) || done.Partial || done.Reason != "" || !slices.Equal(got, want) {
		p.Fatalf("got %+v and %q, want %q", done, got, want)
	}
}

// wantSkipped checks that nothing was written, and why; "" stands for no word at all.
func (p pastHome) wantSkipped(reason string) {
	p.Helper()
	done := ImportOnce(p.setup())
	if (done == nil) != (reason == "") || done != nil && !strings.Contains(done.Reason, reason) ||
		machine.Present(filepath.Dir(p.StorePath())) {
		p.Fatalf("got %+v, want %q and no store", done, reason)
	}
}

func TestPastRunsOfTheSampleHome(t *testing.T) {
	const sample = "../../../../shared/hermes-home/"
	if !machine.Present(sample) {
		t.Skip("no sample home")
	}
	p := newPastHome(t)
	p.sql(p.StatePath(), "PRAGMA journal_mode=wal;"+string(p.read(sample+"state.sql")))
	p.sql(p.StorePath(), string(p.read(sample+"plugin-data/eta/data.sql")))
	before := p.read(p.StatePath())
	for range 2 {
		p.wantPast("leaf 30 0", "leaf 45 0", "leaf 120 1", "leaf 180.5 1", "leaf 240 1", "leaf 300 1", "leaf 600 0", "leaf 900 1")
	}
	if !bytes.Equal(before, p.read(p.StatePath())) {
		t.Error("state.db changed")
	}
	for _, secret := range []string{"PRIVATE", "s_one", "call_a", "deleg_"} {
		if bytes.Contains(p.read(p.StorePath()), []byte(secret)) {
			t.Errorf("the store holds %q", secret)
		}
	}
}

func TestPastRunsInEveryShape(t *testing.T) {
	p := newPastHome(t)
	call := func(id, arguments string) string {
		return fmt.Sprintf(`INSERT INTO messages VALUES (NULL, 'a', 'assistant', NULL, NULL,
			'[{"id": %q, "function": {"name": "delegate_task", "arguments": %q}}]', NULL, 1000);`, id, arguments)
	}
	p.sql(p.StatePath(), stateTables+
		delegated("a", 1, 2000)+delegated("copy of a", 1, 2500)+delegated("same call ID", 2, 2000)+
		call("nested", `{"role": "orchestrator", "tasks": "[{\"role\": \"Leaf\"}, {}, {\"role\": \"find my secret\"}]"}`)+
		toolResult("a", "nested", `{"results": [{"task_index": 1, "status": "timeout", "duration_seconds": 4},
			{"task_index": 0, "status": "completed", "duration_seconds": 3}, {"task_index": 2, "status": "failed", "duration_seconds": 5},
			{"status": "unknown", "duration_seconds": 9}, {"status": "completed", "duration_seconds": 0},
			7, {"duration_seconds": []}]}`, 2000)+
		toolResult("a", "handle", `{"status": "dispatched", "inline_results": [{"status": "completed", "duration_seconds": 6}]}`, 2000)+
		toolResult("a", "pruned", `[output removed]`, 2000)+
		toolResult("a", "huge", `{"results": [{"status": "completed", "duration_seconds": 9}]}`+strings.Repeat(" ", 2_000_000), 2000)+
		toolResult("has no child", "x", `{"results": [{"status": "completed", "duration_seconds": 9}]}`, 2000)+
		delegated("at the cut-off", 8, 5000)+delegated("after it", 9, 5001)+`
		CREATE TABLE async_delegations (state, completed_at, task_json, result_json);
		INSERT INTO async_delegations VALUES ('error', 3000, '{"role": "orchestrator"}', '{"status": "error", "duration_seconds": 7}'),
			('finalizing', 3000, '{}', '{"status": "completed", "duration_seconds": 9}'),
			('completed', NULL, NULL, '{"status": "completed", "duration_seconds": 9}');`)
	p.sql(p.StorePath(), hermesEtaTables+`INSERT INTO runs VALUES (1, 'subagent:leaf', 4000, 2000, 1, 'subagent_stop'),
		(2, 'subagent:leaf', 4900, 100, 1, 'subagent_stop'), (3, 'ci', 1, 1, 1, 'manual'); DROP TABLE meta`)
	p.wantPast("leaf 1 1", "leaf 2 1", "leaf 3 1", "leaf 4 0", "leaf 5 0", "leaf 6 1", "leaf 7 0", "leaf 8 1")
}

func TestPastRunsStopAtEachLimit(t *testing.T) {
	p := newPastHome(t)
	p.sql(p.StatePath(), stateTables+delegated("a", 1, 100)+delegated("b", 2, 300)+delegated("c", 3, 200))
	for limit, limits := range map[string]hermes.PastLimits{
		"only its 2 newest delegating sessions": {Sessions: 2, Runs: 9, Time: time.Minute},
		"stopped at 2 runs":                     {Sessions: 9, Runs: 2, Time: time.Minute},
	} {
		past, err := p.PastRuns(1000, limits)
		if err != nil || past.Limit != limit || len(past.Runs) != 2 ||
			past.Runs[0].DurationSeconds != 2 || past.Runs[1].DurationSeconds != 3 {
			t.Errorf("%s: got %+v, %v", limit, past, err)
		}
	}
	if past, err := p.PastRuns(1000, hermes.PastLimits{Sessions: 9, Runs: 9}); err != nil || !strings.Contains(past.Limit, "seconds") {
		t.Errorf("with no time: got %+v, %v", past, err)
	}
}

func TestPastRunsWaitUntilTheyCanBeRead(t *testing.T) {
	p := newPastHome(t)
	p.wantSkipped("")
	if machine.Present(p.StatePath()) {
		t.Fatal("state.db was created")
	}
	p.must(os.WriteFile(p.StatePath(), []byte("a text file, not a database"), 0o600))
	p.wantSkipped("not a SQLite database")
	p.must(os.Remove(p.StatePath()))
	p.sql(p.StatePath(), "CREATE TABLE chats (id)")
	p.wantSkipped("does not recognise")

	p.sql(p.StatePath(), stateTables+delegated("a", 1, 100))
	holder, err := sqlite3.Open(p.StatePath())
	p.must(err)
	p.must(holder.Exec("BEGIN EXCLUSIVE"))
	p.wantSkipped("try again")
	p.must(holder.Close())

	p.must(os.WriteFile(p.ConfigPath(), []byte("plugins: ["), 0o600))
	p.wantSkipped("not valid YAML")
	p.must(os.WriteFile(p.ConfigPath(), []byte("plugins: {entries: {eta: {settings: {read_history: no}}}}"), 0o600))
	p.wantSkipped("")
	p.must(os.Remove(p.ConfigPath()))
	p.set("read-history", "Off")
	p.wantSkipped("")
	p.set("read_history", "")

	elsewhere, err := setup.Open(setup.Choices{HermesHome: p.Path, Store: filepath.Join(t.TempDir(), "other.db")})
	p.must(err)
	if done := ImportOnce(elsewhere); done != nil || machine.Present(elsewhere.Store.Path) {
		t.Fatal("read into a store that is not the home's:", done)
	}
	stopped, err := setup.Open(setup.Choices{HermesHome: p.Path, Now: time.Unix(50, 0)})
	p.must(err)
	ImportOnce(stopped)
	p.wantPast("leaf 1 1")
}

func TestPastRunsAreReadOnce(t *testing.T) {
	p := newPastHome(t)
	p.sql(p.StatePath(), stateTables+delegated("a", 1, 100))
	var callers sync.WaitGroup
	for range 8 {
		host := p.setup()
		callers.Go(func() { ImportOnce(host) })
	}
	callers.Wait()
	p.sql(p.StatePath(), delegated("b", 2, 200))
	p.wantPast("leaf 1 1")

	// A caller that found no mark, and then lost the race to write one.
	done, err := copyRuns(p.setup())
	if err != nil || done.Imported != 1 {
		t.Fatal(done, err)
	}
	p.wantPast("leaf 1 1")
}

func TestHermesEtasMarkIsHonoured(t *testing.T) {
	t.Setenv("ETA_READ_HISTORY", "false") // or what it overlooked would be read
	for mark, want := range map[string]hostabi.Import{
		`{"at": 12.5, "imported": 3, "partial": true, "reason": null}`: {At: 12.5, Imported: 3, Partial: true},
		`done`: {Reason: "it was read before, but the count was not kept"},
	} {
		p := newPastHome(t)
		p.sql(p.StatePath(), stateTables+delegated("a", 1, 100))
		p.sql(p.StorePath(), hermesEtaTables+"INSERT INTO meta VALUES ('history_backfill', '"+mark+"')")
		before := p.read(p.StorePath())
		if done := ImportOnce(p.setup()); done == nil || *done != want || !bytes.Equal(before, p.read(p.StorePath())) {
			t.Errorf("%s: got %+v, or the store changed", mark, done)
		}
	}
}

// The statements are what a program that knows only hermes-eta's tables would run.
func TestHermesEtaStillUsesItsStore(t *testing.T) {
	p := newPastHome(t)
	p.sql(p.StatePath(), stateTables+delegated("a", 1, 100))
	const insert = "INSERT INTO runs (lane, started_at, duration_s, ok, source) VALUES "
	p.sql(p.StorePath(), hermesEtaTables+insert+"('ci', 10, 1.5, 0, 'manual'), ('ci', 10, 1.5, 0, 'manual'), ('é', 20, 0, 1, 'kanban')")
	twin := hostabi.Run{Lane: "ci", StartedAt: 10, DurationSeconds: 1.5, Source: "manual"}
	runs, err := p.setup().Store.Runs(hostabi.RunsQuery{})
	if err != nil || !slices.Equal(runs, hostabi.Runs{twin, twin, {Lane: "é", StartedAt: 20, Success: true, Source: "kanban"}}) {
		t.Fatal(runs, err)
	}
	p.wantPast("leaf 1 1")
	ours := hostabi.Run{Lane: "ci", StartedAt: 30, DurationSeconds: 2, Success: true, ID: "x", GuessSeconds: 5}
	p.must(p.setup().StoreRun(ours, p.setup().Store.Append))

	got := p.sql(p.StorePath(), hermesEtaTables+insert+`('ci', 40, 3, 1, 'manual'), ('ci', 40, 3, 1, 'manual');
		DELETE FROM runs WHERE lane = 'ci' AND id NOT IN (SELECT id FROM runs WHERE lane = 'ci' ORDER BY started_at DESC LIMIT 3)`,
		"SELECT value FROM meta WHERE key = 'history_backfill'",
		"SELECT concat_ws(' ', started_at, duration_s, ok, source) FROM runs WHERE lane = 'ci' ORDER BY started_at",
		"SELECT DISTINCT lane FROM runs ORDER BY lane", "PRAGMA integrity_check")
	want := []string{"30.0 2.0 1 manual", "40.0 3.0 1 manual", "40.0 3.0 1 manual", "ci", "subagent:leaf", "é", "ok"}
	if !slices.Equal(got[1:], want) {
		t.Errorf("got %q", got)
	}
	var mark map[string]any
	p.must(json.Unmarshal([]byte(got[0]), &mark))
	if _, timed := mark["at"].(float64); !timed || mark["imported"] != 1.0 || mark["partial"] != false || mark["reason"] != "" {
		t.Error(got[0])
	}
}

func BenchmarkPastRuns(b *testing.B) {
	p := newPastHome(b)
	var script strings.Builder
	for i := range limits.Sessions {
		script.WriteString(delegated(fmt.Sprint(i), i+1, 1e6+i))
	}
	p.sql(p.StatePath(), stateTables+"BEGIN;"+script.String()+"COMMIT")
	host := p.setup()
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			p.must(os.RemoveAll(filepath.Dir(p.StorePath())))
			if done := ImportOnce(host); done.Imported == 0 || done.Partial {
				b.Fatal(done)
			}
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			ImportOnce(host)
		}
	})
}

func TestLiveStepImportsNoPastRuns(t *testing.T) {
	p := newPastHome(t)
	p.sql(p.StatePath(), stateTables+delegated("parent", 60, 1_700_000_000))
	_, err := (&driver.Driver{Setup: p.setup()}).Apply(core.LiveEvent{Type: "start", SessionID: "a", AtOnce: true})
	p.must(err)
	if !machine.Absent(p.StorePath()) {
		t.Error("a live step wrote to the store")
	}
	p.wantPast("leaf 60 1")
}

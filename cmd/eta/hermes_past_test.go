package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

// All sessions here are invented. The child of "chat" delegated in its turn, and one unit was lost in a crash.
const delegations = `CREATE TABLE sessions (id, source, parent_session_id, model_config, started_at);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role DEFAULT 'tool', content, tool_call_id, tool_calls,
	tool_name DEFAULT 'delegate_task', timestamp);
CREATE TABLE async_delegations (state, dispatched_at, completed_at, task_json, result_json);
INSERT INTO sessions VALUES ('a', 'subagent', 'cli', 'not JSON', 1), ('b', 'telegram', 'chat', '{"_delegate_from": "chat"}', 2),
	('c', 'telegram', 'b', '{"_delegate_from": "b"}', 3);
INSERT INTO messages (session_id, tool_call_id, timestamp, content)
	SELECT column1, column2, column2, '{"results": [{"status": "completed", "duration_seconds": ' || column3 || '}]}'
	FROM (VALUES ('cli', 1000, 10), ('chat', 2000, 20), ('b', 1999, 15), ('chat', 5000, 50), ('chat', 6000, 60));
INSERT INTO async_delegations VALUES ('unknown', 100, 4000, '{}', '{"results": [{"status": "completed", "duration_seconds": 30}]}');`

const hookRuns = `INSERT INTO runs (lane, started_at, duration_s, ok, source) VALUES
	('subagent:orchestrator', 4950, 50, 1, 'subagent_stop'), ('subagent:orchestrator', 5940, 60, 1, 'subagent_stop')`

// firstReading is what the released eta stores of those delegations.
const firstReading = `CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, lane, started_at, duration_s, ok, source);
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO meta VALUES ('history_backfill', '{"at": 4500, "imported": 2, "partial": false, "reason": ""}');
INSERT INTO runs VALUES (1, 'subagent:leaf', 990, 10, 1, 'history'), (2, 'subagent:leaf', 3970, 30, 1, 'history');`

// profiles is a Hermes root with a second profile, "work".
type profiles struct {
	*testing.T
	folder      string
	environment []string
}

func newProfiles(t *testing.T) profiles {
	folder := t.TempDir()
	p := profiles{t, filepath.Join(folder, ".hermes"), []string{"HOME=" + folder, "USERPROFILE=" + folder}}
	p.write("profiles/work/config.yaml", "timezone: Asia/Tokyo")
	return p
}

func (p profiles) write(name, text string) {
	path := filepath.Join(p.folder, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		p.Fatal(err)
	}
}

func (p profiles) run(program, want string, args ...string) {
	p.Helper()
	command := exec.Command(program, args...)
	command.Env = p.environment
	output, _ := command.CombinedOutput()
	if !strings.Contains(strings.Join(strings.Fields(string(output)), " "), want) {
		p.Errorf("eta %v lacks %q:\n%s", args, want, output)
	}
}

func (p profiles) eta(want string, args ...string) {
	p.Helper()
	p.run(cmp.Or(os.Getenv("ETA_TEST_PROGRAM"), "eta"), want, args...)
}

func (p profiles) sql(name, script, query string) string {
	conn, err := sqlite3.Open(filepath.Join(p.folder, name))
	if err != nil {
		p.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Exec(script); err != nil {
		p.Fatal(err)
	}
	row, _, err := conn.Prepare(query)
	if err != nil {
		p.Fatal(err)
	}
	defer row.Close()
	row.Step()
	return row.ColumnText(0)
}

// ETA_TEST_RELEASED names a released eta, which then makes the first reading itself.
func TestHomesGetMissedDelegationsOnce(t *testing.T) {
	const store = "plugin-data/eta/data.db"
	const runs = "SELECT group_concat(printf('%s %g', substr(lane, 10), duration_s), ', ' ORDER BY duration_s) FROM runs"
	p := newProfiles(t)
	p.write("config.yaml", "delegation: {max_spawn_depth: 2}")
	p.sql("state.db", delegations, "SELECT 1")
	if released := os.Getenv("ETA_TEST_RELEASED"); released != "" {
		p.run(released, "subagent:leaf", "history", "--hermes-home", p.folder)
	} else {
		p.write(store, "")
		p.sql(store, firstReading, "SELECT 1")
	}
	p.sql(store, hookRuns, "SELECT 1")
	for range 2 {
		p.eta("subagent:leaf", "history", "--hermes-home", p.folder)
		const want = "orchestrator 10, leaf 15, orchestrator 20, orchestrator 30, orchestrator 50, orchestrator 60"
		if got := p.sql(store, "", runs); got != want {
			t.Fatalf("got %s", got)
		}
	}
}

func TestHomesFollowTheActiveProfile(t *testing.T) {
	for _, named := range []bool{false, true} {
		p := newProfiles(t)
		if named {
			p.environment = append(p.environment, "HERMES_HOME="+p.folder)
		}
		p.eta("profile: default", "install", "hermes")
		p.eta("build", "record", "build", "6m")
		p.write("active_profile", "work\n")
		p.eta("build", "history")
		p.eta("Asia/Tokyo", "doctor")
		p.eta("profile: work", "install", "hermes")
		p.eta(filepath.Join("work", "plugin-data", "eta", "data.db")+" holds 1 run", "doctor", "--json")
		p.eta("profile: default", "uninstall", "hermes", "--hermes-home", p.folder)
		p.write("active_profile", "../gone")
		p.eta("does not exist", "install", "hermes")
		p.eta("build", "history")
		p.write("active_profile", "")
		p.eta("not installed", "doctor")
	}
}

package native_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// bakery is a Hermes home made from testdata/hermes.
type bakery struct {
	testing.TB
	*native.Host
	folder string
}

func newBakery(t testing.TB) bakery {
	b := bakery{TB: t, folder: filepath.Join(freshHome(t), "hermes")}
	for _, name := range []string{"HERMES_KANBAN_HOME", "HERMES_KANBAN_BOARD", "HERMES_KANBAN_DB", "HERMES_TIMEZONE"} {
		t.Setenv(name, "")
	}
	b.write("profiles/baker/config.yaml", "")
	b.write("config.yaml", "kanban: {max_in_progress: 4}")
	b.write("cron/jobs.json", b.fixture("jobs.json"))
	b.sql("kanban.db", b.fixture("kanban.sql"))
	b.sql("cron/executions.db", b.fixture("executions.sql"))
	b.Host = open(t, native.Options{HermesHome: b.folder, Now: time.Unix(1800000000, 0)})
	return b
}

func (b bakery) fixture(name string) string {
	return string(content(b, filepath.Join("../testdata/hermes", name)))
}

func (b bakery) path(name string) string {
	path := filepath.Join(b.folder, name)
	check(b, os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (b bakery) write(name, text string) { check(b, os.WriteFile(b.path(name), []byte(text), 0o600)) }
func (b bakery) sql(name, sql string)    { script(b, b.path(name), sql) }

// hold runs sql on a connection that stays open, as a running Hermes's does.
func (b bakery) hold(name, sql string) {
	conn, err := sqlite3.OpenFlags(b.path(name), sqlite3.OPEN_READWRITE)
	check(b, err)
	b.Cleanup(func() { conn.Close() })
	check(b, conn.Exec(sql))
}

func (b bakery) board(name string) hostabi.Board {
	b.Helper()
	board, err := b.Kanban(hostabi.KanbanQuery{Board: name})
	check(b, err)
	return board
}

func (b bakery) jobs(asked string) []hostabi.CronJob {
	b.Helper()
	cron, err := b.Cron(hostabi.CronQuery{Job: asked})
	check(b, err)
	return cron.Jobs
}

func wantSame[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBoardIsReadAsStoredWithoutItsText(t *testing.T) {
	board := newBakery(t).board("")
	wantSame(t, board.Tasks[2], hostabi.Task{
		ID: "t_03", Title: "Bagels", Assignee: "baker", Status: "running", Priority: 2,
		CreatedAt: 1799990000, StartedAt: 1799996000, ConsecutiveFailures: 1, MaxRetries: 4,
	})
	wantSame(t, board.Tasks[4].Parents, []string{"t_03", "t_04"})
	wantSame(t, board.Attempts[4], hostabi.Attempt{ID: 5, TaskID: "t_03", Profile: "baker", StartedAt: 1799999820})
	wantSame(t, board.Attempts[1].Error, "manual_reclaim: asked for by the")
	wantSame(t, board.Dispatch.Profiles, []string{"default", "baker"})
	wantSame(t, strings.Contains(fmt.Sprint(board), "SECRET"), false)
}

func TestRowsOnlyInALiveWritersLogAreSeen(t *testing.T) {
	b := newBakery(t)
	before := content(t, b.path("kanban.db"))
	b.hold("kanban.db", "INSERT INTO tasks (id, status) VALUES ('t_06', 'ready'); BEGIN IMMEDIATE; DELETE FROM tasks")
	b.hold("cron/executions.db",
		"INSERT INTO executions (job_id, status, claimed_at) VALUES ('00000000beef', 'running', '2027-01-15T07:59:00Z')")
	wantSame(t, len(b.board("").Tasks), 6)
	wantSame(t, b.jobs("proof dough")[0].Executions[0].Status, "running")
	wantSame(t, bytes.Equal(content(t, b.path("kanban.db")), before), true)
}

func TestOlderAndNewerSchemasGiveTheSameRuns(t *testing.T) {
	b := newBakery(t)
	attempts, jobs := b.board("").Attempts, b.jobs("00000000beef")
	b.sql("kanban.db", `ALTER TABLE tasks DROP max_retries; ALTER TABLE tasks DROP consecutive_failures;
		ALTER TABLE task_runs ADD cost REAL; PRAGMA user_version = 90;
		UPDATE task_runs SET started_at = strftime('%FT%TZ', started_at, 'unixepoch')`)
	b.sql("cron/executions.db", "ALTER TABLE executions DROP progress_at; ALTER TABLE executions ADD region TEXT")
	wantSame(t, b.board("").Attempts, attempts)
	wantSame(t, b.jobs("00000000beef"), jobs)
}

const lockOut = "PRAGMA journal_mode = delete; BEGIN EXCLUSIVE"

func TestFaultyHermesDatabases(t *testing.T) {
	sources := map[string]struct {
		table, time string
		read        func(bakery) error
	}{
		"kanban.db": {"task_runs", "ended_at", func(b bakery) error { _, err := b.Kanban(hostabi.KanbanQuery{}); return err }},
		"cron/executions.db": {"executions", "finished_at",
			func(b bakery) error { _, err := b.Cron(hostabi.CronQuery{Job: "00000000beef"}); return err }},
	}
	for file, source := range sources {
		change := func(sql string) func(bakery) {
			return func(b bakery) {
				b.sql(file, strings.NewReplacer("$table", source.table, "$time", source.time).Replace(sql))
			}
		}
		for _, c := range []struct {
			says        string
			unavailable bool
			spoil       func(bakery)
		}{
			{"is locked", false, func(b bakery) { b.hold(file, lockOut) }},
			{"is locked", false, func(b bakery) { b.hold(file, "PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE") }},
			{"is corrupt", false, func(b bakery) { b.write(file, strings.Repeat("crumbs ", 99)) }},
			{"is corrupt", false, func(b bakery) { check(b, os.Truncate(b.path(file), 4096)) }},
			{"has no table", true, func(b bakery) { b.write(file, "") }},
			{"has no table", true, change("DROP TABLE $table")},
			{"has no column", true, change("ALTER TABLE $table RENAME $time TO stopped")},
			{`"teatime" as a time`, true, change("UPDATE $table SET $time = 'teatime'")},
		} {
			t.Run(file+" "+c.says, func(t *testing.T) {
				b := newBakery(t)
				c.spoil(b)
				err := source.read(b)
				wantError(t, err, b.path(file), c.says, "; ")
				wantSame(t, errors.Is(err, hostabi.ErrUnavailable), c.unavailable)
			})
		}
	}
}

func TestMissingDatabasesAreNotCreated(t *testing.T) {
	b := newBakery(t)
	check(t, errors.Join(os.Remove(b.path("kanban.db")), os.Remove(b.path("cron/executions.db"))))
	_, err := b.Kanban(hostabi.KanbanQuery{})
	wantSame(t, errors.Is(err, hostabi.ErrUnavailable), true)
	wantSame(t, len(b.jobs("proof dough")[0].Executions), 0)
	settings, err := b.Kanban(hostabi.KanbanQuery{DispatchOnly: true})
	check(t, err)
	wantSame(t, settings.Dispatch.MaxInProgress, 4)
	for _, name := range []string{"kanban.db", "cron/executions.db"} {
		_, err := os.Stat(b.path(name))
		wantSame(t, errors.Is(err, fs.ErrNotExist), true)
	}
}

func TestBoardChoice(t *testing.T) {
	b := newBakery(t)
	for _, name := range []string{"cakes", "locked", "pies", "shelved", "_archived"} {
		b.sql("kanban/boards/"+name+"/kanban.db", b.fixture("kanban.sql"))
	}
	b.write("kanban/boards/shelved/board.json", `{"archived": true}`)
	b.write("kanban/boards/unused/board.json", `{}`)
	b.hold("kanban/boards/locked/kanban.db", lockOut)
	board := b.board(" Cakes ")
	wantSame(t, len(board.Others), 2)
	wantSame(t, []string{board.Name, board.Others[0].Name, board.Others[1].Name}, []string{"cakes", "default", "pies"})
	wantSame(t, board.Unreadable, []string{"locked"})
	check(t, os.Rename(b.path("kanban/boards/locked"), b.path("kanban/boards/_archived/locked")))

	for _, name := range []string{"tarts", "../boards/pies", "_archived"} {
		_, err := b.Kanban(hostabi.KanbanQuery{Board: name})
		wantError(t, err, "the boards are default, cakes, pies, shelved, unused")
	}
	b.write("kanban/current", "\uFEFFpies\r\n")
	wantSame(t, b.board("").Name, "pies")
	t.Setenv("HERMES_KANBAN_BOARD", "tarts")
	wantSame(t, b.board("").Name, "pies")
	t.Setenv("HERMES_KANBAN_BOARD", "cakes")
	wantSame(t, b.board("").Name, "cakes")

	b.Host = open(t, native.Options{HermesHome: b.path("profiles/baker")})
	wantSame(t, b.board("default").Name, "default")
	b.Host = open(t, native.Options{HermesHome: t.TempDir()})
	t.Setenv("HERMES_KANBAN_HOME", b.folder)
	t.Setenv("HERMES_KANBAN_DB", b.path("kanban/boards/pies/kanban.db"))
	board = b.board("cakes")
	wantSame(t, board.Name, "pies")
	wantSame(t, len(board.Others), 2)
}

func TestDispatchSettingsAsPeopleWriteThem(t *testing.T) {
	b := newBakery(t)
	t.Setenv("OVENS", "3")
	for _, text := range []string{
		"\uFEFFkanban:\r\n  max_in_progress: \"3\"\r\n  review_dispatch: no\r\n  failure_limit:\r\n",
		"kanban: {max_in_progress: 9}\nkanban: {max_in_progress: 3, review_dispatch: false}",
		"base: &base {max_in_progress: 3, review_dispatch: true}\nkanban: {review_dispatch: Off, <<: *base}",
		"kanban:\n  max_in_progress: ${OVENS}\n  review_dispatch: false",
	} {
		b.write("config.yaml", text)
		got := *b.board("").Dispatch
		got.MemoryMiB, got.Profiles = 0, nil
		wantSame(t, got, hostabi.Dispatch{MaxInProgress: 3, ReviewDispatch: new(false)})
	}
	for _, text := range []string{"kanban: [", "just words"} {
		b.write("config.yaml", text)
		_, err := b.Kanban(hostabi.KanbanQuery{})
		wantError(t, err, b.path("config.yaml"), "; correct")
		wantSame(t, errors.Is(err, hostabi.ErrUnavailable), false)
	}
}

func TestJobsInEveryShape(t *testing.T) {
	b := newBakery(t)
	const fields = `"name": "Rise", "enabled": false, "paused_at": null, "next_run_at": "2027-01-15 09:00:00+01:00"}`
	for _, text := range []string{
		`{"jobs": [{"id": "123456789012", ` + fields + `], "updated_at": "x"}`,
		"\uFEFF" + `[null, {"id": 123456789012, ` + fields + `]`,
		`{"123456789012": {` + fields + `}`,
		`{"jobs": {"123456789012": {` + fields + `}}`,
	} {
		b.write("cron/jobs.json", text)
		wantSame(t, b.jobs("rise"), []hostabi.CronJob{{ID: "123456789012", Name: "Rise", Enabled: new(false), NextRunAt: 1800000000}})
	}
	b.write("cron/jobs.json", `{"jobs": [`)
	_, err := b.Cron(hostabi.CronQuery{Job: "rise"})
	wantError(t, err, "jobs.json is not valid JSON")
}

func TestLatestFiftyExecutionsAcrossOffsets(t *testing.T) {
	b := newBakery(t)
	var sql strings.Builder
	var want, got []hostabi.Instant
	for i := range 80 {
		at := time.Unix(int64(1800000000-60*i), 0)
		text := at.In(time.FixedZone("", (i%3-1)*7*3600)).Format(time.RFC3339)
		if i%5 == 0 {
			text = at.Local().Format("2006-01-02T15:04:05.000000")
		}
		fmt.Fprintf(&sql, "INSERT INTO executions (job_id, status, claimed_at) VALUES ('removed', 'completed', '%s');", text)
		want = append(want, hostabi.InstantOf(at))
	}
	b.sql("cron/executions.db", "BEGIN;"+sql.String()+"COMMIT")
	for _, execution := range b.jobs("removed")[1].Executions {
		got = append(got, execution.ClaimedAt)
	}
	wantSame(t, got, want[:50])
}

func TestInvalidTextSurvivesJSONUnchanged(t *testing.T) {
	b := newBakery(t)
	b.sql("kanban.db", "UPDATE tasks SET title = CAST(x'52ffe2827965' AS TEXT), id = id || CAST(x'ff' AS TEXT); "+
		"UPDATE task_runs SET profile = x'c3'")
	board := b.board("")
	data, err := json.Marshal(board)
	check(t, err)
	var carried hostabi.Board
	check(t, json.Unmarshal(data, &carried))
	wantSame(t, carried, board)
	wantSame(t, board.Tasks[0].Title, "R\uFFFDye")
}

func TestZoneChoicesWithHermes(t *testing.T) {
	b := newBakery(t)
	t.Setenv("TZ", "Africa/Accra")
	choices := func(options native.Options) (all []string) {
		first, err := open(t, options).Timezone()
		check(t, err)
		for zone := &first; zone != nil; zone = zone.Fallback {
			all = append(all, zone.Name+":"+zone.Source)
		}
		return all
	}
	b.write("config.yaml", "timezone: Asia/Seoul\nplugins: {entries: {eta: {config: {timezone: Europe/Oslo}}}}")
	check(t, b.SetSetting("timezone", "America/Lima"))
	all := []string{"UTC:argument", "Europe/Oslo:plugin setting", "America/Lima:plugin setting", "Asia/Seoul:hermes", "Africa/Accra:"}
	wantSame(t, choices(native.Options{HermesHome: b.folder, Timezone: "UTC"}), all)
	wantSame(t, choices(native.Options{Store: b.StorePath()}), all[1:])
	t.Setenv("HERMES_TIMEZONE", "Asia/Baku")
	wantSame(t, slices.Index(choices(native.Options{HermesHome: b.folder}), "Asia/Baku:hermes"), 2)
	wantSame(t, choices(native.Options{}), []string{all[2], all[4]})
}

// Every task is open, every fourth waits for the one before, and one attempt in ten fails.
func BenchmarkReadAndForecastBoard(b *testing.B) {
	for _, tasks := range []int{2000, 20000} {
		b.Run(fmt.Sprintf("%d tasks", tasks), func(b *testing.B) {
			home := newBakery(b)
			for i := range 10 {
				home.write(fmt.Sprintf("profiles/baker%d/config.yaml", i), "")
			}
			home.sql("kanban.db", fmt.Sprintf(`DELETE FROM tasks; DELETE FROM task_links; DELETE FROM task_runs;
				CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 10 * %[1]d) SELECT i FROM n;
				INSERT INTO tasks (id, title, assignee, status, priority)
				SELECT 't_' || i, 'Loaf ' || i, 'baker' || (i %% 10), 'todo', i %% 3 FROM n WHERE i < %[1]d;
				INSERT INTO task_links SELECT 't_' || (i - 1), 't_' || i FROM n WHERE i < %[1]d AND i %% 4 = 1;
				INSERT INTO task_runs (task_id, profile, outcome, started_at, ended_at)
				SELECT 't_' || (i %% %[1]d), 'baker' || (i %% 10), iif(i / 10 %% 10 = 5, 'crashed', 'completed'),
					1799999000 - 30 * i, 1799999120 - 30 * i + i * 7919 %% 600 FROM n`, tasks))
			for b.Loop() {
				reply, err := core.Board(home.Host, core.Request[core.BoardArgs]{})
				if err != nil || reply.Status != "ok" {
					b.Fatal(reply.Answer, err)
				}
			}
		})
	}
}

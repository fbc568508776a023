package native_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const earlyHermesFile = `PRAGMA journal_mode=wal;
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, lane TEXT NOT NULL, started_at REAL NOT NULL,
  duration_s REAL NOT NULL, ok INTEGER NOT NULL, source TEXT NOT NULL DEFAULT 'manual');
CREATE TABLE open_claims (task TEXT);
INSERT INTO runs (lane, started_at, duration_s, ok, source) VALUES ('a', 1, 0, 1, 'kanban');`

func script(t testing.TB, path, sql string) {
	t.Helper()
	conn, err := sqlite3.Open(path)
	check(t, err)
	check(t, conn.Exec(sql))
	check(t, conn.Close())
}

func content(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func hostAtNewPath(t testing.TB) (*native.Host, string) {
	freshHome(t)
	path := filepath.Join(t.TempDir(), "data.db")
	return open(t, native.Options{Store: path, StoreWait: 50 * time.Millisecond}), path
}

func TestSharesAFileWithHermesEta(t *testing.T) {
	host, path := hostAtNewPath(t)
	script(t, path, earlyHermesFile)
	before := content(t, path)
	if got := stored(t, host); len(got) != 1 || got[0].Source != "kanban" || !bytes.Equal(before, content(t, path)) {
		t.Fatal("misread or changed the file", got)
	}
	check(t, host.AppendRun(run("a", 2, "x")))
	script(t, path, `INSERT INTO runs (lane, started_at, duration_s, ok) VALUES ('a', 3, 1, 0), ('a', 4, 1, 1);
		DELETE FROM runs WHERE started_at = 4; INSERT INTO meta VALUES ('k', 'v'); SELECT * FROM open_claims;
		PRAGMA user_version=0; PRAGMA application_id=0`) // as a dump and restore leaves them
	check(t, host.AppendRun(run("a", 5, "")))
	if got := stored(t, host); len(got) != 4 || got[1].ID != "x" {
		t.Fatal(got)
	}
}

func TestRefusedFileIsNamedAndUntouched(t *testing.T) {
	sql := func(text string) func(*testing.T, string) {
		return func(t *testing.T, path string) { script(t, path, text) }
	}
	text := func(text string) func(*testing.T, string) {
		return func(t *testing.T, path string) { check(t, os.WriteFile(path, []byte(text), 0o600)) }
	}
	for cause, prepare := range map[string]func(*testing.T, string){
		"not a SQLite":      text("lane,start\na,1\n"),
		"move it aside":     text("x"),
		"another program's": sql("CREATE TABLE runs (id, name)"),
		"not an eta store":  sql("PRAGMA journal_mode=wal; CREATE TABLE notes (body); PRAGMA user_version=9"),
		"upgrade eta":       sql("PRAGMA application_id=0x65746121; PRAGMA user_version=2"),
		"is corrupt;": func(t *testing.T, path string) {
			script(t, path, earlyHermesFile)
			check(t, os.Truncate(path, 5000))
		},
	} {
		t.Run(cause, func(t *testing.T) {
			host, path := hostAtNewPath(t)
			prepare(t, path)
			before := content(t, path)
			_, readErr := host.Runs(hostabi.RunsQuery{})
			_, forgetErr := host.Forget("a")
			for _, err := range []error{readErr, forgetErr, host.AppendRun(run("a", 1, ""))} {
				wantError(t, err, path+" ")
				wantError(t, err, cause)
			}
			if !bytes.Equal(before, content(t, path)) {
				t.Fatal("the file changed")
			}
		})
	}
}

func TestLockedStoreStillReads(t *testing.T) {
	host, path := hostAtNewPath(t)
	check(t, host.AppendRun(run("a", 1, "")))
	holder, err := sqlite3.Open(path)
	check(t, err)
	check(t, holder.Exec("BEGIN IMMEDIATE; DELETE FROM runs"))
	wantError(t, host.AppendRun(run("a", 2, "")), path, "locked by another process")
	if got := stored(t, host); len(got) != 1 {
		t.Fatal(got)
	}
	check(t, holder.Close())
	check(t, host.AppendRun(run("a", 2, "")))
}

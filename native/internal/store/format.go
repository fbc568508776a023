package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ncruces/go-sqlite3"
)

// applicationID marks a file as eta's: "eta!" in ASCII. hermes-eta's files carry 0.
const applicationID = 0x65746121

// formatVersion rises only with a change that an earlier eta could not safely ignore, because that eta
// refuses the file. Format 0 is an empty file or one of hermes-eta's.
const formatVersion = 1

// A migration is one step towards today's tables.
type migration struct {
	needed func(layout) bool
	apply  func(*sqlite3.Conn, layout) error
}

var migrations = []migration{
	{func(l layout) bool { return l.version < 1 }, addGuessAndID},
	{func(l layout) bool { return !l.has("item", "batch", "tags") }, addNames},
	{func(l layout) bool { return !l.hasObjects("runs_batch") }, addBatchIndex},
}

var errForeign = errors.New("not an eta store")

type newerFormatError int

func (e newerFormatError) Error() string { return fmt.Sprintf("format %d", int(e)) }

// layout is what a file was found to hold.
type layout struct {
	version int
	columns []string // of the runs table
	objects []string // the names of its tables, indexes and triggers
}

func (l layout) empty() bool { return len(l.columns) == 0 }

func (l layout) has(columns ...string) bool { return containsAll(l.columns, columns) }

func (l layout) hasObjects(names ...string) bool { return containsAll(l.objects, names) }

func containsAll(list, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(list, name) })
}

// inspect refuses a file that this version of eta must not use. Call it inside a transaction.
func inspect(conn *sqlite3.Conn) (layout, error) {
	var found layout
	var owner int
	// This query takes the read lock, so only it can wait.
	err := eachRow(conn, "SELECT name FROM sqlite_schema", func(row *sqlite3.Stmt) {
		found.objects = append(found.objects, row.ColumnText(0))
	})
	if err != nil {
		return found, err
	}
	err = cmp.Or(
		eachRow(conn, "PRAGMA application_id", func(row *sqlite3.Stmt) { owner = row.ColumnInt(0) }),
		eachRow(conn, "PRAGMA user_version", func(row *sqlite3.Stmt) { found.version = row.ColumnInt(0) }),
		eachRow(conn, "PRAGMA table_info(runs)", func(row *sqlite3.Stmt) { found.columns = append(found.columns, row.ColumnText(1)) }),
	)
	hasRuns := found.has("id", "lane", "started_at", "duration_s", "ok", "source")
	switch {
	case err != nil:
		return found, err
	case owner == 0 && len(found.objects) == 0 && found.version == 0:
		return found, nil
	case owner != applicationID && (owner != 0 || !hasRuns):
		return found, errForeign
	case found.version > formatVersion:
		return found, newerFormatError(found.version)
	case !hasRuns || found.version < 0:
		return found, sqlite3.CORRUPT
	}
	return found, nil
}

func migrate(conn *sqlite3.Conn, found layout) (err error) {
	for _, step := range migrations {
		if !step.needed(found) {
			continue
		}
		if err := step.apply(conn, found); err != nil {
			return err
		}
		found, err = inspect(conn) // the next step must see what this one added
		if err != nil {
			return err
		}
	}
	return nil
}

func addGuessAndID(conn *sqlite3.Conn, found layout) error {
	script := `
CREATE TABLE IF NOT EXISTS runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  lane TEXT NOT NULL,
  started_at REAL NOT NULL,
  duration_s REAL NOT NULL,
  ok INTEGER NOT NULL,
  source TEXT NOT NULL DEFAULT 'manual'
);
CREATE INDEX IF NOT EXISTS runs_lane ON runs(lane, started_at);
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);`
	// A store restored from a SQL dump has these columns but has lost its version.
	if !found.has("guess_s", "run_id") {
		script += `
ALTER TABLE runs ADD COLUMN guess_s REAL;
ALTER TABLE runs ADD COLUMN run_id TEXT;`
	}
	script += `
CREATE UNIQUE INDEX IF NOT EXISTS runs_run_id ON runs(lane, run_id) WHERE run_id IS NOT NULL;`
	return conn.Exec(script + fmt.Sprintf("PRAGMA application_id=%d; PRAGMA user_version=1", applicationID))
}

// addNames leaves the format at 1: programs that do not know these columns still read and write the file.
func addNames(conn *sqlite3.Conn, found layout) error {
	script := ""
	for _, column := range []string{"item", "batch", "tags"} {
		if !found.has(column) {
			script += "ALTER TABLE runs ADD COLUMN " + column + " TEXT;"
		}
	}
	return conn.Exec(script + "CREATE INDEX IF NOT EXISTS runs_item ON runs(item, lane, started_at) WHERE item IS NOT NULL")
}

// addBatchIndex finds a batch without its lane. SQLite keeps it up to date, whichever program writes.
func addBatchIndex(conn *sqlite3.Conn, _ layout) error {
	return conn.Exec("CREATE INDEX runs_batch ON runs(batch, lane, started_at) WHERE batch IS NOT NULL")
}

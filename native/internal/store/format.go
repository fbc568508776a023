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

// migrations[n] takes a file from format n to n+1. Format 0 is an empty file or one of hermes-eta's.
var migrations = [...]func(*sqlite3.Conn, layout) error{addGuessAndID}

const formatVersion = len(migrations)

var errForeign = errors.New("not an eta store")

type newerFormatError int

func (e newerFormatError) Error() string { return fmt.Sprintf("format %d", int(e)) }

// layout is what a file was found to hold.
type layout struct {
	version int
	columns []string // of the runs table
}

func (l layout) empty() bool { return len(l.columns) == 0 }

func (l layout) has(columns ...string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(l.columns, name) })
}

// inspect refuses a file that this version of eta must not use. Call it inside a transaction.
func inspect(conn *sqlite3.Conn) (layout, error) {
	var found layout
	var owner, objects int
	// This query takes the read lock, so only it can wait.
	err := eachRow(conn, "SELECT count(*) FROM sqlite_schema", func(row *sqlite3.Stmt) { objects = row.ColumnInt(0) })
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
	case owner == 0 && objects == 0 && found.version == 0:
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

func migrate(conn *sqlite3.Conn, found layout) error {
	if found.version == formatVersion {
		return nil
	}
	for _, step := range migrations[found.version:] {
		if err := step(conn, found); err != nil {
			return err
		}
	}
	return conn.Exec(fmt.Sprintf("PRAGMA application_id=%d; PRAGMA user_version=%d", applicationID, formatVersion))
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
	return conn.Exec(script + `
CREATE UNIQUE INDEX IF NOT EXISTS runs_run_id ON runs(lane, run_id) WHERE run_id IS NOT NULL;`)
}

package hermes

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/guest"
)

// BusyWait is how long a read waits for Hermes to finish a write.
const BusyWait = 200 * time.Millisecond

// fault is a failure in the user's words. The cause stays reachable for errors.Is.
type fault struct {
	message string
	cause   error
}

func (f fault) Error() string { return f.message }
func (f fault) Unwrap() error { return f.cause }

// unavailable words the reason why a source is not there, which lets the core answer without it.
func unavailable(format string, args ...any) error {
	return fault{fmt.Sprintf(format, args...), hostabi.ErrUnavailable}
}

// Database is one snapshot of a Hermes database.
type Database struct {
	// Conn is inside a read transaction and refuses to write.
	Conn *sqlite3.Conn
	path string
}

// ReadDatabase calls use with one snapshot of the file at path, waiting at most wait for a lock.
// A missing file is not created and gives [hostabi.ErrUnavailable]. SQLite's errors come back
// in the user's words and still match errors.Is, as with sqlite3.BUSY.
func ReadDatabase(path string, wait time.Duration, use func(Database) error) error {
	if missing(path) {
		return unavailable("%s does not exist", path)
	}
	err := guest.Read(path, wait, func(conn *sqlite3.Conn) error { return use(Database{conn, path}) })
	return explain(path, err)
}

// Databases lists the databases of Hermes's that eta reads for this home. They need not exist.
func (h Home) Databases() []string {
	paths := []string{h.StatePath(), h.ledgerPath()}
	for _, board := range h.Boards() {
		paths = append(paths, board.Path)
	}
	return paths
}

// Each runs a query and shows visit each row. Arguments are bound as text to ?1, ?2 and so on.
func (d Database) Each(sql string, visit func(*sqlite3.Stmt), args ...string) error {
	stmt, _, err := d.Conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for i, arg := range args {
		if err := stmt.BindText(i+1, arg); err != nil {
			return err
		}
	}
	for stmt.Step() {
		visit(stmt)
	}
	return stmt.Err()
}

// Columns names a table's columns.
type Columns []string

// Columns probes a table. A table that is absent, or lacks a needed column, gives [hostabi.ErrUnavailable].
func (d Database) Columns(table string, needed ...string) (Columns, error) {
	var columns Columns
	err := d.Each("SELECT lower(name) FROM pragma_table_info(?1)", func(row *sqlite3.Stmt) {
		columns = append(columns, row.ColumnText(0))
	}, table)
	if err != nil {
		return nil, err
	}
	const unrecognised = "%s has no %s, so this eta does not recognise it; upgrade eta or Hermes, whichever is older"
	if len(columns) == 0 {
		return nil, unavailable(unrecognised, d.path, "table "+table)
	}
	for _, name := range needed {
		if !slices.Contains(columns, name) {
			return nil, unavailable(unrecognised, d.path, "column "+table+"."+name)
		}
	}
	return columns, nil
}

// Select gives a SELECT list of those columns, with NULL for each one that the table lacks.
func (c Columns) Select(names ...string) string {
	list := slices.Clone(names)
	for i, name := range list {
		if !slices.Contains(c, name) {
			list[i] = "NULL"
		}
	}
	return strings.Join(list, ", ")
}

func explain(path string, err error) error {
	var code sqlite3.ErrorCode
	if !errors.As(err, &code) {
		return err
	}
	problem := fmt.Sprintf("cannot be read (%v); check that it is a file this user may read, on a local disk", err)
	switch {
	case code == sqlite3.BUSY:
		problem = "is locked by another process; try again in a moment"
	case code == sqlite3.NOTADB, code == sqlite3.CORRUPT:
		problem = "is corrupt or is not a SQLite database; restore a backup, or salvage it with sqlite3's .recover command"
	case errors.Is(err, sqlite3.READONLY_ROLLBACK):
		problem = "has a write that was cut short; start Hermes, which rolls that write back"
	}
	return fault{path + " " + problem, err}
}

// missing is false when in doubt, so that opening the file reports the real fault.
func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

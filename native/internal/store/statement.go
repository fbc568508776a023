package store

import (
	"cmp"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// statement is prepared once and may run many times.
type statement struct{ *sqlite3.Stmt }

func prepare(conn *sqlite3.Conn, sql string) (statement, error) {
	stmt, _, err := conn.Prepare(sql)
	return statement{stmt}, err
}

// eachRowUntil shows visit each row of the result, until it says that it is done.
func (s statement) eachRowUntil(visit func(*sqlite3.Stmt) (done bool), args ...any) error {
	for i, value := range args {
		if err := s.bind(i+1, value); err != nil {
			return err
		}
	}
	for s.Step() {
		if visit(s.Stmt) {
			break
		}
	}
	return cmp.Or(s.Err(), s.Reset())
}

func (s statement) eachRow(visit func(*sqlite3.Stmt), args ...any) error {
	return s.eachRowUntil(func(row *sqlite3.Stmt) bool {
		visit(row)
		return false
	}, args...)
}

func (s statement) bind(parameter int, value any) error {
	switch value := value.(type) {
	case string:
		return s.BindText(parameter, value)
	case float64:
		return s.BindFloat(parameter, value)
	case int64:
		return s.BindInt64(parameter, value)
	case bool:
		return s.BindBool(parameter, value)
	}
	return fmt.Errorf("cannot bind a %T", value)
}

func eachRowUntil(conn *sqlite3.Conn, sql string, visit func(*sqlite3.Stmt) (done bool), args ...any) error {
	stmt, err := prepare(conn, sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	return stmt.eachRowUntil(visit, args...)
}

// eachRow runs one statement and shows visit each row of its result.
func eachRow(conn *sqlite3.Conn, sql string, visit func(*sqlite3.Stmt), args ...any) error {
	stmt, err := prepare(conn, sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	return stmt.eachRow(visit, args...)
}

// queryInt gives a statement's one value. It is 0 for NULL or for no row.
func queryInt(conn *sqlite3.Conn, sql string, args ...any) (value int64, err error) {
	err = eachRow(conn, sql, func(row *sqlite3.Stmt) { value = row.ColumnInt64(0) }, args...)
	return value, err
}

func ignoreRow(*sqlite3.Stmt) {}

func execute(conn *sqlite3.Conn, sql string, args ...any) error {
	return eachRow(conn, sql, ignoreRow, args...)
}

// executeEach runs one statement count times, with the arguments that args gives for each.
func executeEach(conn *sqlite3.Conn, sql string, count int, args func(i int) []any) error {
	if count == 0 {
		return nil
	}
	stmt, err := prepare(conn, sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for i := range count {
		if err := stmt.eachRow(ignoreRow, args(i)...); err != nil {
			return err
		}
	}
	return nil
}

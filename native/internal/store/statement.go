package store

import (
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// eachRow runs one statement and shows visit each row of its result.
func eachRow(conn *sqlite3.Conn, sql string, visit func(*sqlite3.Stmt), args ...any) error {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	if err := bind(stmt, args...); err != nil {
		return err
	}
	for stmt.Step() {
		visit(stmt)
	}
	return stmt.Err()
}

func execute(conn *sqlite3.Conn, sql string, args ...any) error {
	return eachRow(conn, sql, func(*sqlite3.Stmt) {}, args...)
}

func bind(stmt *sqlite3.Stmt, args ...any) (err error) {
	for i := 0; i < len(args) && err == nil; i++ {
		switch value := args[i].(type) {
		case string:
			err = stmt.BindText(i+1, value)
		case float64:
			err = stmt.BindFloat(i+1, value)
		case int64:
			err = stmt.BindInt64(i+1, value)
		case bool:
			err = stmt.BindBool(i+1, value)
		default:
			err = fmt.Errorf("cannot bind a %T", value)
		}
	}
	return err
}

// executeEach runs one statement count times, with the arguments that args gives for each.
func executeEach(conn *sqlite3.Conn, sql string, count int, args func(i int) []any) error {
	if count == 0 {
		return nil
	}
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for i := range count {
		if err := bind(stmt, args(i)...); err != nil {
			return err
		}
		if err := stmt.Exec(); err != nil {
			return err
		}
	}
	return nil
}

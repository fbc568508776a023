package hermes

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/machine"
)

// cells reads a database's values and remembers the first time that it could not understand.
type cells struct {
	Database
	err error
	// unparsed describes the first value of each column that should have been a number.
	unparsed []string
}

// each is [Database.Each] that also reports such a time.
func (c *cells) each(sql string, visit func(*sqlite3.Stmt), args ...string) error {
	if err := c.Each(sql, visit, args...); err != nil {
		return err
	}
	return c.err
}

// instant gives zero for NULL. SQLite's own conversion would read an ISO time as its year.
func (c *cells) instant(row *sqlite3.Stmt, column int) hostabi.Instant {
	switch row.ColumnType(column) {
	case sqlite3.NULL:
		return 0
	case sqlite3.INTEGER:
		return hostabi.Instant(row.ColumnInt64(column))
	}
	text := row.ColumnText(column)
	instant, ok := parseInstant(text)
	if !ok && c.err == nil {
		c.err = unavailable("%s holds %.40q as a time in %s, which this eta does not recognise; correct that row, or upgrade eta",
			c.path, text, row.ColumnName(column))
	}
	return instant
}

// integer gives zero for NULL, and for text that is no number.
func (c *cells) integer(row *sqlite3.Stmt, column int) int {
	kind := row.ColumnType(column)
	if kind != sqlite3.TEXT && kind != sqlite3.BLOB {
		return row.ColumnInt(column)
	}
	text := strings.TrimSpace(row.ColumnText(column))
	number, err := strconv.Atoi(text)
	if err == nil || text == "" {
		return number
	}
	start := "the column " + row.ColumnName(column) + " holds "
	if !slices.ContainsFunc(c.unparsed, func(said string) bool { return strings.HasPrefix(said, start) }) {
		c.unparsed = append(c.unparsed, fmt.Sprintf("%s%.40q, which counts as 0", start, text))
	}
	return 0
}

// validText mends invalid UTF-8 here, because JSON on the way to a WASM core would mend it differently.
func validText(row *sqlite3.Stmt, column int) string {
	return strings.ToValidUTF8(row.ColumnText(column), "\uFFFD")
}

// firstMillis is 2001 in milliseconds. As seconds, it and any later time can only be a mistake.
const firstMillis = 1e12

// parseInstant reads Unix seconds or ISO 8601, which with no offset is in this computer's zone. Empty text is zero.
func parseInstant(text string) (hostabi.Instant, bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, true
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(seconds) < firstMillis {
		return hostabi.Instant(seconds), true
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, clock := range []string{"15:04:05Z07:00", "15:04:05", "15:04:05Z0700", "15:04Z07:00", "15:04"} {
		if t, err := time.ParseInLocation("2006-01-02T"+clock, text, machine.Local()); err == nil {
			return hostabi.InstantOf(t), true
		}
	}
	return 0, false
}

// withoutBOM drops the mark that Windows editors put at the start of a file.
func withoutBOM(data []byte) string { return strings.TrimPrefix(string(data), "\uFEFF") }

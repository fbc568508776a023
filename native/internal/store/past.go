package store

import (
	"encoding/json"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// pastKey is the meta key by which eta and hermes-eta both know that past runs have been read.
const pastKey = "history_backfill"

// pastMark is that key's value, with every field that hermes-eta writes.
type pastMark struct {
	At       float64 `json:"at"`
	Imported int     `json:"imported"`
	Partial  bool    `json:"partial"`
	Reason   string  `json:"reason"`
}

// Past says how the reading of past runs went, or gives nil when it is still to be done.
func (s Store) Past() (done *hostabi.Import, err error) {
	err = s.read(func(conn *sqlite3.Conn, _ layout) (err error) {
		done, err = readPastMark(conn)
		return err
	})
	return done, err
}

// FirstEnd gives the earliest end among the runs from a source, unless latest is earlier.
func (s Store) FirstEnd(source string, latest hostabi.Instant) (hostabi.Instant, error) {
	err := s.read(func(conn *sqlite3.Conn, _ layout) error {
		return eachRow(conn, "SELECT started_at + duration_s FROM runs WHERE source = ? ORDER BY 1 LIMIT 1", func(row *sqlite3.Stmt) {
			latest = min(latest, hostabi.Instant(row.ColumnFloat(0)))
		}, source)
	})
	return latest, err
}

// AddPast stores past runs and the mark that they were read in one transaction. When another process
// got there first it stores nothing. Either way it gives the mark that the store now has.
func (s Store) AddPast(runs hostabi.Runs, reading hostabi.Import, keep int) (done *hostabi.Import, err error) {
	files := []hostabi.Runs{runs}
	sizes, _ := countByLane(files)
	lanes := arrivalsByLane(files, sizes)
	err = s.write(func(conn *sqlite3.Conn) (err error) {
		if done, err = readPastMark(conn); done != nil || err != nil {
			return err
		}
		outcomes, err := addNew(conn, lanes, sizes, keep, func(int) {})
		if err != nil {
			return err
		}
		for _, lane := range outcomes {
			reading.Imported += lane.Added
		}
		mark, err := json.Marshal(pastMark{float64(reading.At), reading.Imported, reading.Partial, reading.Reason})
		if err != nil {
			return err
		}
		done = &reading
		return execute(conn, "INSERT INTO meta (key, value) VALUES (?, ?)", pastKey, string(mark))
	})
	if err != nil {
		return nil, err
	}
	return done, nil
}

func readPastMark(conn *sqlite3.Conn) (done *hostabi.Import, err error) {
	var hasMeta bool // hermes-eta's early files do not
	err = eachRow(conn, "PRAGMA table_info(meta)", func(*sqlite3.Stmt) { hasMeta = true })
	if err != nil || !hasMeta {
		return nil, err
	}
	err = eachRow(conn, "SELECT value FROM meta WHERE key = ?", func(row *sqlite3.Stmt) {
		var mark pastMark
		if json.Unmarshal(row.ColumnRawText(0), &mark) != nil {
			mark.Reason = "it was read before, but the count was not kept"
		}
		done = &hostabi.Import{At: hostabi.Instant(mark.At), Imported: mark.Imported, Partial: mark.Partial, Reason: mark.Reason}
	}, pastKey)
	return done, err
}

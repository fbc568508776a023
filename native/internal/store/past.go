package store

import (
	"encoding/json"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// pastKey is the meta key by which eta and hermes-eta both know that past runs have been read.
const pastKey = "history_backfill"

// wholePastKey says that the reading also took the children that inherit their parent's source.
const wholePastKey = "history_backfill_inherited"

// pastMark is pastKey's value, with every field that hermes-eta writes.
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

// WholePast is [Store.Past], and also reports whether that reading needs no second one.
func (s Store) WholePast() (done *hostabi.Import, whole bool, err error) {
	err = s.read(func(conn *sqlite3.Conn, _ layout) (err error) {
		done, whole, err = readPastMarks(conn)
		return err
	})
	return done, whole, err
}

func readPastMarks(conn *sqlite3.Conn) (done *hostabi.Import, whole bool, err error) {
	done, err = readPastMark(conn)
	if done == nil || err != nil {
		return nil, false, err
	}
	err = eachRow(conn, "SELECT 1 FROM meta WHERE key = ?", func(*sqlite3.Stmt) { whole = true }, wholePastKey)
	return done, whole, err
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
func (s Store) AddPast(runs []PastRun, reading hostabi.Import, keep int) (done *hostabi.Import, err error) {
	err = s.write(func(conn *sqlite3.Conn) error {
		earlier, whole, err := readPastMarks(conn)
		if whole || err != nil {
			done = earlier
			return err
		}
		unstored, err := unstoredPast(conn, runs)
		if err != nil {
			return err
		}
		var missed hostabi.Runs
		for _, run := range unstored {
			// What an earlier reading took and the store lacks was forgotten or trimmed, and stays so.
			if earlier == nil || earlier.Partial || run.Overlooked {
				missed = append(missed, run.Run)
			}
		}
		if earlier != nil {
			reading.Imported = earlier.Imported
		}
		outcomes, err := addNew(conn, groupByLane(missed), keep, ignoreProgress)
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
		return execute(conn, "REPLACE INTO meta (key, value) VALUES (?, ?), (?, 'true')", pastKey, string(mark), wholePastKey)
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

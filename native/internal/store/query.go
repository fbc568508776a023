package store

import (
	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// History answers a query from one snapshot of the store and its pending runs. It gives the runs by lane and then by start.
func (s Store) History(query hostabi.RunsQuery) (hostabi.History, error) {
	pending := s.pendingFor(query)
	stamp := s.stamp()
	history := hostabi.History{Runs: hostabi.Runs{}}
	err := s.read(func(conn *sqlite3.Conn, found layout) (err error) {
		pending, err = notYetStored(conn, found, pending)
		if err != nil {
			return err
		}
		history, err = answer(conn, found, stamp, query)
		return err
	})
	if err != nil {
		return hostabi.History{}, err
	}
	return withPending(history, pending, query), nil
}

// Runs is the runs of [Store.History].
func (s Store) Runs(query hostabi.RunsQuery) (hostabi.Runs, error) {
	history, err := s.History(query)
	return history.Runs, err
}

// Count gives the number of runs. It reads every page of the table, so that it meets any damage there.
func (s Store) Count() (count int, err error) {
	pending := s.pendingFor(hostabi.RunsQuery{})
	err = s.read(func(conn *sqlite3.Conn, found layout) (err error) {
		pending, err = notYetStored(conn, found, pending)
		if err != nil {
			return err
		}
		// The index's pages are read too, since every query goes through them.
		const sql = "SELECT max((SELECT count(*) FROM runs NOT INDEXED), (SELECT count(*) FROM runs))"
		return eachRow(conn, sql, func(row *sqlite3.Stmt) { count = row.ColumnInt(0) })
	})
	return count + len(pending), err
}

func answer(conn *sqlite3.Conn, found layout, stamp storeStamp, query hostabi.RunsQuery) (history hostabi.History, err error) {
	if query.Items != nil || query.Batch != "" {
		return readNamed(conn, found, query)
	}
	if query.PageSize == 0 && query.Lanes == nil && (query.Newest > 0 || query.NamesOnly) {
		// Such a query seldom comes back to a page, and a fresh page of memory costs more than reading one again.
		if err := conn.Exec("PRAGMA cache_size=32"); err != nil {
			return history, err
		}
	}
	history.Runs = hostabi.Runs{}
	summarised := query.NamesOnly || query.Count
	oneLane := query.Lane != "" && query.Prefix == ""
	// A page must not list the lanes that lie beyond it, and one lane needs no list.
	listed := summarised || query.PageSize == 0 && !oneLane
	var lanes []laneEnd
	if listed {
		lanes, err = listLanes(conn, found, stamp, query)
	}
	if err == nil && summarised {
		history.Lanes, err = summarise(conn, lanes, query.Count)
	}
	if err != nil || query.NamesOnly {
		return history, err
	}

	reader, err := newLaneReader(conn, found, query)
	if err != nil {
		return history, err
	}
	defer reader.latestFirst.Close()
	switch {
	case oneLane:
		err = reader.readOne()
	case query.PageSize > 0:
		err = reader.readPage(conn)
	case query.Pooled && query.Newest > 0:
		err = reader.readPooled(conn, lanes)
	default:
		err = reader.readListed(lanes)
	}
	history.Runs = reader.runs
	history.More = reader.more
	return history, err
}

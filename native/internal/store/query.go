package store

import (
	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// History answers a query from one snapshot of the store and its pending runs. It gives the runs by lane and then by start.
func (s Store) History(query hostabi.RunsQuery) (hostabi.History, error) {
	pending := s.pendingFor(query)
	history := hostabi.History{Runs: hostabi.Runs{}}
	err := s.read(func(conn *sqlite3.Conn, found layout) (err error) {
		pending, err = notYetStored(conn, found, pending)
		if err != nil {
			return err
		}
		history, err = answer(conn, found, query)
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

func answer(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (history hostabi.History, err error) {
	if query.Items != nil || query.Batch != "" {
		return readNamed(conn, found, query)
	}
	pooled := query.Pooled && query.Newest > 0 && !query.NamesOnly
	var lanes []hostabi.LaneSummary
	if query.NamesOnly || query.Count || pooled {
		lanes, err = listLanes(conn, query)
	}
	if err == nil && query.Count {
		err = countRuns(conn, lanes)
	}
	if err != nil || query.NamesOnly {
		return hostabi.History{Runs: hostabi.Runs{}, Lanes: lanes}, err
	}

	reader, err := newLaneReader(conn, found, query)
	if err != nil {
		return history, err
	}
	defer reader.latestFirst.Close()
	if pooled {
		err = reader.readPooled(conn, lanes)
	} else {
		err = reader.readEach(conn)
	}
	history = hostabi.History{Runs: reader.runs, More: reader.more}
	if query.Count {
		history.Lanes = lanes
	}
	return history, err
}

package store

import (
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/internal/runquery"
)

// pendingFor gives the pending runs that a query selects, after taking in what it can without waiting.
// Call it before reading the store: a run's file goes only after its row has come.
func (s Store) pendingFor(query hostabi.RunsQuery) (runs hostabi.Runs) {
	if s.Path == "" || !s.hasPending() {
		return nil
	}
	if !s.Hurried && !owner.Shared(s.Path) {
		s.takeInIfFree()
	}
	selects := runquery.Selector(query)
	all, _ := s.pending()
	for _, pending := range all {
		if selects(&pending.Run) {
			runs = append(runs, pending.Run)
		}
	}
	return runs
}

// notYetStored drops the pending runs that were taken in since their files were read.
func notYetStored(conn *sqlite3.Conn, found layout, pending hostabi.Runs) (left hostabi.Runs, err error) {
	if !found.has("run_id") {
		return pending, nil
	}
	for _, run := range pending {
		stored, err := queryInt(conn, "SELECT 1 FROM runs WHERE lane = ? AND run_id = ?", run.Lane, run.ID)
		if err != nil {
			return nil, err
		}
		if stored == 0 {
			left = append(left, run)
		}
	}
	return left, nil
}

// withPending gives the answer that the store will give once it has taken the pending runs in.
func withPending(stored hostabi.History, pending hostabi.Runs, query hostabi.RunsQuery) hostabi.History {
	if len(pending) == 0 {
		return stored
	}
	// Both lists are already selected, and the stored runs may have come without their names.
	cut := query
	cut.Items = nil
	cut.Batch = ""
	history := runquery.Answer(cut, slices.Concat(stored.Runs, pending))
	history.More = history.More || stored.More
	history.Lanes = stored.Lanes
	for _, added := range runquery.Answer(query, pending).Lanes {
		history.Lanes = addToSummaries(history.Lanes, added)
	}
	return history
}

func addToSummaries(lanes []hostabi.LaneSummary, added hostabi.LaneSummary) []hostabi.LaneSummary {
	at, known := slices.BinarySearchFunc(lanes, added, func(a, b hostabi.LaneSummary) int { return strings.Compare(a.Lane, b.Lane) })
	if !known {
		return slices.Insert(lanes, at, added)
	}
	lanes[at].Runs += added.Runs
	lanes[at].LastStartedAt = max(lanes[at].LastStartedAt, added.LastStartedAt)
	return lanes
}

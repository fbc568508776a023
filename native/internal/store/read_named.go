package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runquery"
)

// maxRunsPerItem is how many of an item's latest runs in one lane a query for items gives, unless it has Newest.
const maxRunsPerItem = 500

// readNamed answers a query for items or a batch. Each has an index, so the cost is that of the runs that bear the name.
func readNamed(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (hostabi.History, error) {
	ranges := laneRanges(query)
	if len(ranges) == 0 || !found.has("item", "batch", "tags") {
		return hostabi.History{Runs: hostabi.Runs{}}, nil
	}
	var stored []storedRun
	var err error
	if wantsNewestOfItems(query) {
		stored, err = readNewestOfItems(conn, runColumns(found), query)
	} else {
		stored, err = searchFor(found, query).run(conn, runColumns(found), laneRange{ranges[0].first, ranges[len(ranges)-1].end})
	}
	if err != nil {
		return hostabi.History{}, err
	}
	slices.SortFunc(stored, func(a, b storedRun) int { return cmp.Compare(a.row, b.row) })
	runs := make(hostabi.Runs, len(stored))
	for i := range stored {
		runs[i] = stored[i].Run
	}
	return runquery.Answer(query, runs), nil
}

// nameSearch is where to look each name up, and how many runs to take from each lane.
type nameSearch struct {
	query   hostabi.RunsQuery
	source  string
	names   []string
	perLane int
}

func searchFor(found layout, query hostabi.RunsQuery) nameSearch {
	search := nameSearch{query: query, source: "runs WHERE batch = ?", names: []string{query.Batch}, perLane: math.MaxInt}
	anyLane := query.Lane == "" && query.Prefix == "" && query.Lanes == nil
	switch {
	case query.Items != nil:
		search.source = "runs INDEXED BY runs_item WHERE item = ?"
		search.names = distinct(*query.Items)
	case anyLane && !found.hasObjects("runs_batch"):
		// Until a write adds the index, reading the table in its own order beats visiting it lane by lane.
		search.source = "runs NOT INDEXED WHERE batch = ?"
	}
	switch {
	case query.Newest == 0 && query.Items != nil:
		search.perLane = maxRunsPerItem
	case query.Newest > 0 && query.Since == 0 && !query.Count:
		search.perLane = oneBeyond(query.Newest)
	}
	return search
}

func (s nameSearch) run(conn *sqlite3.Conn, columns string, lanes laneRange) (stored []storedRun, err error) {
	stmt, err := prepare(conn, "SELECT "+columns+" FROM "+s.source+" AND "+inLaneRange+" ORDER BY lane DESC, started_at DESC, id DESC")
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	var reader runReader
	selects := runquery.Selector(s.query)
	oneLane := lanes == rangeOfLane(lanes.first)
	for _, name := range s.names {
		inLane := 0
		err := stmt.eachRowUntil(func(row *sqlite3.Stmt) bool {
			if string(row.ColumnRawText(laneColumn)) != reader.last.Lane {
				inLane = 0
			}
			if inLane >= s.perLane {
				return oneLane
			}
			run := reader.read(row)
			if selects(&run.Run) {
				stored = append(stored, run)
				inLane++
			}
			return false
		}, name, lanes.first, lanes.end)
		if err != nil {
			return nil, err
		}
	}
	return stored, nil
}

package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// maxRunsPerItem is how many of an item's latest runs in one lane a query for items gives.
const maxRunsPerItem = 500

// readItems looks each of the query's items up in the index, so its cost does not grow with the store.
func readItems(conn *sqlite3.Conn, found layout, query hostabi.RunsQuery) (hostabi.Runs, error) {
	if !found.has("item", "batch", "tags") {
		return hostabi.Runs{}, nil
	}
	inLanes, laneArgs := laneFilter(query)
	stmt, _, err := conn.Prepare("SELECT " + runColumns(found) + " FROM runs INDEXED BY runs_item WHERE item = ? AND " +
		inLanes + " ORDER BY lane DESC, started_at DESC, id DESC")
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	type stored struct {
		run hostabi.Run
		row int64
	}
	var all []stored
	var reader runReader
	for _, item := range slices.Compact(slices.Sorted(slices.Values(*query.Items))) {
		if err := bind(stmt, append([]any{item}, laneArgs...)...); err != nil {
			return nil, err
		}
		inLane := 0
		for stmt.Step() {
			if string(stmt.ColumnRawText(laneColumn)) != reader.last.Lane {
				inLane = 0
			}
			if inLane < maxRunsPerItem {
				all = append(all, stored{reader.read(stmt), stmt.ColumnInt64(rowColumn)})
				inLane++
			}
		}
		if err := cmp.Or(stmt.Err(), stmt.Reset()); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b stored) int {
		return cmp.Or(
			strings.Compare(a.run.Lane, b.run.Lane),
			cmp.Compare(a.run.StartedAt, b.run.StartedAt),
			cmp.Compare(a.row, b.row),
		)
	})
	runs := make(hostabi.Runs, len(all))
	for i := range all {
		runs[i] = all[i].run
	}
	return runs, nil
}

package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// wantsNewestOfItems reports whether the index of items can tell by itself which runs a query is for.
func wantsNewestOfItems(query hostabi.RunsQuery) bool {
	oneList := query.Pooled || query.Lane != "" && query.Prefix == ""
	otherFilters := query.Batch != "" || query.Contains != "" || query.Lanes != nil || query.Since != 0 || query.Count
	return query.Items != nil && query.Newest > 0 && oneList && !otherFilters
}

// readNewestOfItems reads only the rows that are wanted. Thousands of lanes may all have an item named "test".
func readNewestOfItems(conn *sqlite3.Conn, columns string, query hostabi.RunsQuery) ([]storedRun, error) {
	latest, err := findLatestOfItems(conn, query)
	if err != nil {
		return nil, err
	}
	byRow, err := prepare(conn, "SELECT "+columns+" FROM runs WHERE id = ?")
	if err != nil {
		return nil, err
	}
	defer byRow.Close()
	// Rows that share a page are then read together.
	slices.SortFunc(latest, func(a, b keyedStart) int { return cmp.Compare(a.key, b.key) })
	var reader runReader
	stored := make([]storedRun, 0, len(latest))
	for _, start := range latest {
		if err := byRow.eachRow(func(row *sqlite3.Stmt) { stored = append(stored, reader.read(row)) }, start.key); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

func findLatestOfItems(conn *sqlite3.Conn, query hostabi.RunsQuery) ([]keyedStart, error) {
	const inPeriod = " AND started_at > ? AND started_at <= ?"
	starts, err := prepare(conn, "SELECT started_at, id FROM runs INDEXED BY runs_item WHERE item = ? AND "+inLaneRange+inPeriod)
	if err != nil {
		return nil, err
	}
	defer starts.Close()
	latest := latestStarts{limit: oneBeyond(query.Newest), floor: -never}
	add := func(row *sqlite3.Stmt) {
		latest.add(keyedStart{hostabi.Instant(row.ColumnFloat(0)), row.ColumnInt64(1)})
	}
	items := distinct(*query.Items)
	for _, lanes := range laneRanges(query) {
		for _, item := range items {
			if err := starts.eachRow(add, item, lanes.first, lanes.end, float64(latest.floor), until(query)); err != nil {
				return nil, err
			}
		}
	}
	latest.cut()
	return latest.starts, nil
}

// oneBeyond is how many runs to read to learn whether there are more than some number.
func oneBeyond(count int) int { return min(count, math.MaxInt-1) + 1 }

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

package store

import (
	"maps"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// progressStep is how many inserts pass between progress reports within one lane.
const progressStep = 10_000

// Outcome is what an import did to one lane.
type Outcome struct {
	Lane                               string
	Added, Already, Trimmed, Displaced int
	// Updated counts the stored runs that gained an ID, an item, a batch, tags or a guess.
	Updated int
}

// Import adds the new runs of several files in one transaction and gives each lane's outcome, by
// name. progress hears how many of the files' runs have been dealt with.
func (s Store) Import(files []hostabi.Runs, keep int, progress func(done, total int)) ([]Outcome, error) {
	sizes, total := countByLane(files)
	if total == 0 {
		return nil, nil
	}
	progress(0, total)
	lanes := arrivalsByLane(files, sizes) // the slow part, so done before taking the lock
	var outcomes []Outcome
	err := s.write(func(conn *sqlite3.Conn) (err error) {
		outcomes, err = addNew(conn, lanes, sizes, keep, func(done int) { progress(done, total) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

func addNew(conn *sqlite3.Conn, lanes map[string][]arrival, sizes map[string]int, keep int, progress func(done int)) ([]Outcome, error) {
	var outcomes []Outcome
	done := 0
	for _, lane := range slices.Sorted(maps.Keys(lanes)) {
		residents, err := readResidents(conn, lane)
		if err != nil {
			return nil, err
		}
		p := merge(residents, lanes[lane], keep)
		if err := p.apply(conn, func(added int) { progress(done + added) }); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, Outcome{
			Lane: lane, Added: len(p.add), Already: sizes[lane] - len(p.add) - p.trimmed,
			Trimmed: p.trimmed, Displaced: len(p.remove), Updated: len(p.update),
		})
		done += sizes[lane]
		progress(done)
	}
	return outcomes, nil
}

func countByLane(files []hostabi.Runs) (sizes map[string]int, total int) {
	sizes = map[string]int{}
	for _, runs := range files {
		for i := range runs {
			sizes[runs[i].Lane]++
		}
		total += len(runs)
	}
	return sizes, total
}

func arrivalsByLane(files []hostabi.Runs, sizes map[string]int) map[string][]arrival {
	lanes := make(map[string][]arrival, len(sizes))
	for lane, size := range sizes {
		lanes[lane] = make([]arrival, 0, size)
	}
	for file, runs := range files {
		for i := range runs {
			run := &runs[i]
			like := likenessOf(float64(run.StartedAt), run.DurationSeconds, run.Success)
			lanes[run.Lane] = append(lanes[run.Lane], arrival{likeness: like, run: run, file: int32(file), place: int32(i)})
		}
	}
	for lane, arrivals := range lanes {
		lanes[lane] = orderArrivals(arrivals)
	}
	return lanes
}

func readResidents(conn *sqlite3.Conn, lane string) ([]record, error) {
	const sql = "SELECT started_at, duration_s, ok, id, run_id, item, batch, tags, guess_s FROM runs WHERE lane = ?"
	var residents []record
	var tags tagsReader
	err := eachRow(conn, sql, func(row *sqlite3.Stmt) {
		residents = append(residents, record{
			likeness: likenessOf(row.ColumnFloat(0), row.ColumnFloat(1), row.ColumnBool(2)),
			guess:    row.ColumnFloat(8),
			row:      row.ColumnInt64(3),
			labels:   labels{row.ColumnText(4), row.ColumnText(5), row.ColumnText(6), tags.read(row.ColumnRawText(7))},
		})
	}, lane)
	return residents, err
}

const updateLabels = `UPDATE runs
SET run_id = nullif(?, ''), item = nullif(?, ''), batch = nullif(?, ''), tags = nullif(?, ''), guess_s = nullif(?, 0)
WHERE id = ?`

func (p *plan) apply(conn *sqlite3.Conn, progress func(added int)) error {
	err := executeEach(conn, updateLabels, len(p.update), func(i int) []any {
		run := p.update[i]
		return []any{run.id, run.item, run.batch, run.tags.String(), run.guess, run.row}
	})
	if err != nil {
		return err
	}
	if err := deleteRows(conn, p.remove); err != nil {
		return err
	}
	return executeEach(conn, insertRun, len(p.add), func(i int) []any {
		if i > 0 && i%progressStep == 0 {
			progress(i)
		}
		return insertArgs(p.add[len(p.add)-1-i]) // earliest first, so that the index grows at its end
	})
}

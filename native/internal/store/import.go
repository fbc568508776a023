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
	total := 0
	for _, runs := range files {
		total += len(runs)
	}
	if total == 0 {
		return nil, nil
	}
	progress(0, total)
	lanes := groupByLane(files...) // the slow part, so done before taking the lock
	var outcomes []Outcome
	err := s.write(func(conn *sqlite3.Conn) (err error) {
		outcomes, err = addNew(conn, lanes, keep, func(done int) { progress(done, total) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

// incomingLane is what the files hold for one lane.
type incomingLane struct {
	runs []incomingRun
	rows int // before repeated IDs were folded
}

func groupByLane(files ...hostabi.Runs) map[string]*incomingLane {
	lanes := map[string]*incomingLane{}
	for _, runs := range files {
		for i := range runs {
			name := runs[i].Lane
			if lanes[name] == nil {
				lanes[name] = &incomingLane{}
			}
			lanes[name].rows++
		}
	}
	for _, lane := range lanes {
		lane.runs = make([]incomingRun, 0, lane.rows)
	}
	for file, runs := range files {
		for i := range runs {
			run := &runs[i]
			lane := lanes[run.Lane]
			lane.runs = append(lane.runs, incomingRun{timing: timingOf(run), run: run, file: int32(file), index: int32(i)})
		}
	}
	for _, lane := range lanes {
		lane.runs = orderIncoming(lane.runs)
	}
	return lanes
}

func ignoreProgress(int) {}

func addNew(conn *sqlite3.Conn, lanes map[string]*incomingLane, keep int, progress func(done int)) ([]Outcome, error) {
	var outcomes []Outcome
	done := 0
	for _, name := range slices.Sorted(maps.Keys(lanes)) {
		lane := lanes[name]
		stored, err := readKnown(conn, name)
		if err != nil {
			return nil, err
		}
		changes := merge(stored, lane.runs, keep)
		if err := changes.apply(conn, func(added int) { progress(done + added) }); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, Outcome{
			Lane:      name,
			Added:     len(changes.add),
			Already:   lane.rows - len(changes.add) - changes.trimmed,
			Trimmed:   changes.trimmed,
			Displaced: len(changes.remove),
			Updated:   len(changes.update),
		})
		done += lane.rows
		progress(done)
	}
	return outcomes, nil
}

func readKnown(conn *sqlite3.Conn, lane string) ([]knownRun, error) {
	var known []knownRun
	var reader runReader
	err := eachRow(conn, "SELECT "+allRunColumns+" FROM runs WHERE lane = ?", func(row *sqlite3.Stmt) {
		run := reader.read(row)
		known = append(known, knownRun{timing: timingOf(&run.Run), labels: labelsOf(&run.Run), guess: run.GuessSeconds, row: run.row})
	}, lane)
	return known, err
}

const updateLabels = `UPDATE runs
SET run_id = nullif(?, ''), item = nullif(?, ''), batch = nullif(?, ''), tags = nullif(?, ''), guess_s = nullif(?, 0)
WHERE id = ?`

func (c *laneChanges) apply(conn *sqlite3.Conn, progress func(added int)) error {
	err := executeEach(conn, updateLabels, len(c.update), func(i int) []any {
		run := c.update[i]
		return []any{run.id, run.item, run.batch, run.tags.String(), run.guess, run.row}
	})
	if err != nil {
		return err
	}
	if err := deleteRows(conn, c.remove); err != nil {
		return err
	}
	return executeEach(conn, insertRun, len(c.add), func(i int) []any {
		if i > 0 && i%progressStep == 0 {
			progress(i)
		}
		return insertArgs(c.add[len(c.add)-1-i]) // earliest first, so that the index grows at its end
	})
}

package store

import (
	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
)

// The sources of the two records that an agent's turn may have.
const (
	trackerSource    = "live"
	transcriptSource = "transcript"
)

// Turn is a run read from an agent's transcript.
type Turn struct {
	Run         hostabi.Run
	EndedAt     hostabi.Instant
	ProjectGone bool
}

// ImportTurns adds the turns that neither an earlier import nor the tracker has stored, in one transaction.
// It may change the turns.
func (s Store) ImportTurns(turns []Turn, keep int) (outcomes []Outcome, err error) {
	err = s.write(func(conn *sqlite3.Conn) error {
		runs, err := asStored(conn, turns)
		if err != nil {
			return err
		}
		files := []hostabi.Runs{runs}
		sizes, _ := countByLane(files)
		outcomes, err = addNew(conn, arrivalsByLane(files, sizes), sizes, keep, func(int) {})
		return err
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

// asStored gives the turns' runs, and each that is already stored under its stored lane and ID, by which an
// import knows it.
func asStored(conn *sqlite3.Conn, turns []Turn) (hostabi.Runs, error) {
	transcribed, err := readStored(conn, "source = ?", transcriptSource)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*storedRun, len(transcribed))
	for i := range transcribed {
		byID[transcribed[i].ID] = &transcribed[i]
	}
	runs := make(hostabi.Runs, 0, len(turns))
	var unknown []*Turn
	for i := range turns {
		turn := &turns[i]
		turn.Run.Source = transcriptSource
		stored := byID[turn.Run.ID]
		if stored == nil {
			unknown = append(unknown, turn)
			continue
		}
		if err := lengthen(conn, stored, turn.Run); err != nil {
			return nil, err
		}
		turn.Run.Lane = stored.Lane
		runs = append(runs, turn.Run)
	}
	tracked, err := readStored(conn, "source = ?", trackerSource)
	if err != nil {
		return nil, err
	}
	for i, twin := range pairTwins(unknown, tracked) {
		run := unknown[i].Run
		if twin != nil {
			run = twin.Run
			run.Tags = unionOf(twin.Tags, unknown[i].Run.Tags)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// lengthen corrects a turn that seemed to be over when it was first read, and then went on.
func lengthen(conn *sqlite3.Conn, stored *storedRun, run hostabi.Run) error {
	if run.DurationSeconds <= stored.DurationSeconds {
		return nil
	}
	return execute(conn, "UPDATE runs SET duration_s = ?, ok = ? WHERE id = ?", run.DurationSeconds, run.Success, stored.row)
}

// replaceTranscribed removes the imported twin of a run that the tracker has just stored in a row, and keeps its tags.
func replaceTranscribed(conn *sqlite3.Conn, run hostabi.Run, row int64) error {
	start := float64(run.StartedAt)
	near, err := readStored(conn, "lane = ? AND started_at BETWEEN ? AND ? AND source = ?",
		run.Lane, start-nearSeconds, start+nearSeconds, transcriptSource)
	if err != nil {
		return err
	}
	turns := make([]*Turn, len(near))
	for i, stored := range near {
		turns[i] = &Turn{Run: stored.Run, EndedAt: hostabi.Instant(endOf(stored.Run))}
	}
	for i, twin := range pairTwins(turns, []storedRun{{run, row}}) {
		if twin == nil {
			continue
		}
		if err := deleteRows(conn, []int64{near[i].row}); err != nil {
			return err
		}
		return execute(conn, "UPDATE runs SET tags = nullif(?, '') WHERE id = ?", unionOf(run.Tags, near[i].Tags).String(), row)
	}
	return nil
}

// readStored gives the runs that meet a condition, by start. Call it in a write, which has every column.
func readStored(conn *sqlite3.Conn, condition string, args ...any) ([]storedRun, error) {
	var runs []storedRun
	var reader runReader
	sql := "SELECT " + allRunColumns + " FROM runs WHERE " + condition + " ORDER BY started_at, id"
	err := eachRow(conn, sql, func(row *sqlite3.Stmt) {
		runs = append(runs, reader.read(row))
	}, args...)
	return runs, err
}

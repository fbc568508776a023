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
		runs, err := identifyTurns(conn, turns)
		if err != nil {
			return err
		}
		outcomes, err = addNew(conn, groupByLane(runs), keep, ignoreProgress)
		return err
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

// identifyTurns gives the turns' runs. One that is already stored gets its stored lane and ID, so that the
// import recognises it.
func identifyTurns(conn *sqlite3.Conn, turns []Turn) (hostabi.Runs, error) {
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
		if err := extendTurn(conn, stored, turn.Run); err != nil {
			return nil, err
		}
		turn.Run.Lane = stored.Lane
		runs = append(runs, turn.Run)
	}
	tracked, err := readStored(conn, "source = ?", trackerSource)
	if err != nil {
		return nil, err
	}
	for i, duplicate := range matchTurns(unknown, tracked) {
		run := unknown[i].Run
		if duplicate != nil {
			run = duplicate.Run
			run.Tags = unionOf(duplicate.Tags, unknown[i].Run.Tags)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// extendTurn corrects a turn that seemed to be over when it was first read, and then went on.
func extendTurn(conn *sqlite3.Conn, stored *storedRun, run hostabi.Run) error {
	if run.DurationSeconds <= stored.DurationSeconds {
		return nil
	}
	return execute(conn, "UPDATE runs SET duration_s = ?, ok = ? WHERE id = ?", run.DurationSeconds, run.Success, stored.row)
}

// replaceTranscribed removes the imported duplicate of a run that the tracker has just stored in a row, and keeps its tags.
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
	for i, duplicate := range matchTurns(turns, []storedRun{{run, row}}) {
		if duplicate == nil {
			continue
		}
		if err := deleteRows(conn, []int64{near[i].row}); err != nil {
			return err
		}
		return execute(conn, "UPDATE runs SET tags = nullif(?, '') WHERE id = ?", unionOf(run.Tags, near[i].Tags).String(), row)
	}
	return nil
}

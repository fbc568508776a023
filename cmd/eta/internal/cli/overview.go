package cli

import (
	"errors"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// overview is eta with no words: the lanes, and in a Hermes home its board and cron jobs.
func overview(in invocation) error {
	if in.Bool("json") {
		return listLanes(in)
	}
	board, boardErr := core.Board(in.host, core.Request[core.BoardArgs]{})
	jobs, jobsErr := core.CronJobs(in.host, core.Context{})
	hasTasks := len(board.Tasks)+len(board.Waiting) > 0
	for _, fault := range []error{boardErr, jobsErr} {
		if fault != nil { // the rest is still worth showing
			in.errOut.Line(term.Yellow, "eta: "+fault.Error())
		}
	}
	if !hasTasks && len(jobs.Jobs) == 0 {
		return listLanes(in)
	}
	args := core.HistoryArgs{Recent: new(sparklineRuns), Brief: true}
	history, err := core.History(in.host, core.Request[core.HistoryArgs]{Args: args})
	if err != nil {
		return err
	}
	var questions []string
	if hasTasks {
		in.out.Line(term.Dim, "BOARD "+board.Board)
		in.out.BoardSummary(board)
		in.out.Put("\n")
		questions = append(questions, "eta board", "eta @<assignee>")
	}
	if len(jobs.Jobs) > 0 {
		in.out.CronJobs(jobs)
		in.out.Put("\n")
		questions = append(questions, "eta cron <job>")
	}
	if len(history.Lanes) > 0 {
		in.out.Lanes(history.Lanes)
		in.out.Put("\n")
		questions = append(questions, "eta <lane> <remaining>")
	}
	in.out.Notes(history.Notes)
	in.out.List(term.Dim, "Ask with:", questions)
	return nil
}

func listCronJobs(in invocation) error {
	for _, name := range in.LocalFlagNames() {
		if findFlag(commonFlags(), name) == nil {
			return errors.New("those options are for one job; name it, as in: eta cron nightly-report")
		}
	}
	jobs, err := core.CronJobs(in.host, core.Context{})
	if err != nil {
		return err
	}
	return in.show(jobs, func() { in.out.CronJobs(jobs) })
}

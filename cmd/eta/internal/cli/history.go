package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

const sparklineRuns = 16

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Usage: "Show how each lane's runs have gone", ArgsUsage: "[lane]",
		Description: `OK, TYPICAL and SLOW (9 in 10 runs are quicker) are the figures that an estimate goes by.
3H and 24H count the runs of the last 3 and 24 hours.
STREAK counts failures in a row. RECENT draws the newest runs; × failed.

With a lane, it also says whether that has become slower or less reliable, and which items are to blame.

Examples:
  eta history
  eta history ci --period month`,
		Flags:  []cli.Flag{laneFlag(), &cli.StringFlag{Name: "period", Usage: "show the lane's trend by week or month"}},
		Action: action(history),
	}
}

func listLanes(in invocation) error {
	return in.showHistory("", "Ask with: eta <lane> <remaining>")
}

func history(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	if in.lane() != "" {
		return in.showHistory(in.lane(), "")
	}
	if in.IsSet("period") {
		return errors.New("--period is for one lane's trend; name the lane, as in: eta history ci --period month")
	}
	return in.showHistory("", "See a lane's trend with: eta history <lane>")
}

func (in invocation) showHistory(lane, hint string) error {
	args := core.HistoryArgs{Lane: lane, Period: in.String("period")}
	if !in.Bool("json") {
		args.Recent = new(sparklineRuns)
		args.Brief = true
	}
	reply, err := core.History(in.host, core.Request[core.HistoryArgs]{Args: args})
	if err != nil {
		return err
	}
	return in.show(reply, func() {
		if len(reply.Lanes) == 0 {
			in.showFirstSteps()
		} else {
			in.out.Lanes(reply.Lanes)
			if hint != "" {
				in.out.Line(term.Dim, hint)
			}
		}
		in.out.Notes(reply.Notes)
	})
}

func (in invocation) showFirstSteps() {
	in.out.Line(term.Bold, "No runs are recorded yet.")
	for _, step := range [][2]string{
		{"Import past runs (CSV, JSON, gh, Jenkins):", "eta import runs.csv"},
		{"Or record one as it finishes:", "eta record writer 6m"},
		{"Then ask about 14 more items:", "eta writer 14"},
	} {
		in.out.Line(term.Plain, step[0])
		in.out.Line(term.Cyan, "  "+step[1])
	}
}

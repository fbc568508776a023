package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

func backtestCommand() *cli.Command {
	return &cli.Command{
		Name: "backtest", Usage: "Show how right eta would have been on this history", ArgsUsage: "[lane]",
		Description: `Asks for a forecast as each past run started, showing only the runs that had ended by
then, and compares it with what came next.

Examples:
  eta backtest writer
  eta backtest --runs builds.csv --items 24 --lanes 4`,
		Flags:  withRunsFlags(withFlags[core.BacktestArgs](nil)),
		Action: action(backtest),
	}
}

func backtest(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	args, err := decode[core.BacktestArgs](flagValues[core.BacktestArgs](in.Context))
	if err != nil {
		return err
	}
	progress := term.NewProgress(in.errOut)
	args.Lane = in.lane()
	args.Progress = func(done, total int) { progress.Show("Replaying question %d of %d", done+1, total) }
	req := core.Request[core.BacktestArgs]{Args: args}
	if in.IsSet("runs") {
		file, err := in.readRunsFlag(args.Lane)
		if err != nil {
			return err
		}
		req.Overrides = &core.World{Runs: file.Runs}
	}
	reply, err := core.Backtest(in.host, req)
	progress.Done()
	if err != nil {
		return err
	}
	return in.show(reply, func() {
		if reply.All.Questions > 0 {
			in.out.Backtest(reply)
		}
		in.out.Notes(reply.AdvisedNotes(adviceFor))
	})
}

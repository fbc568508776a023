package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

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
	args.Lane, args.Progress = in.lane(), func(done, total int) { progress.Show("Replaying question %d of %d", done+1, total) }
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
			in.showBacktest(reply)
		}
		in.showNotes(reply.Notes)
	})
}

func (in invocation) showBacktest(reply core.BacktestReply) {
	all := reply.All
	in.out.Linef(term.Bold, "Replayed %s about %s on %s.", plural(all.Questions, "question"), plural(reply.Items, "item"), plural(reply.LanesAtOnce, "lane"))
	in.out.Table([]term.Column{{}, {Title: "ETA", Right: true}, {Title: "FORMULA", Right: true}, {Title: "HONEST", Right: true}}, [][]term.Cell{
		term.Row("done by likely", percent(all.Simulation.DoneByLikely), percent(all.Formula.DoneByLikely), "50%"),
		term.Row("done by worst", percent(all.Simulation.DoneByWorst), percent(all.Formula.DoneByWorst), "90%"),
		term.Row("typical miss", factor(all.Simulation.TypicalMiss), factor(all.Formula.TypicalMiss), ""),
	})
	in.out.Line(term.Dim, "HONEST is what true odds would score. A miss of 1.5x means that the likely time was typically 1.5 times too long or too short.")
	in.out.Put("\n")
	in.out.Calibration(all)
	if len(reply.Lanes) < 2 {
		return
	}
	var rows [][]term.Cell
	for _, name := range slices.Sorted(maps.Keys(reply.Lanes)) {
		if lane := reply.Lanes[name]; lane.Questions > 0 {
			rows = append(rows, term.Row(name, strconv.Itoa(lane.Questions), percent(lane.Simulation.DoneByLikely),
				percent(lane.Simulation.DoneByWorst), factor(lane.Simulation.TypicalMiss), factor(lane.Formula.TypicalMiss)))
		}
	}
	in.out.Put("\n")
	in.out.Table([]term.Column{
		{Title: "LANE"}, {Title: "ASKED", Right: true, Spare: 1}, {Title: "LIKELY", Right: true}, {Title: "WORST", Right: true},
		{Title: "MISS", Right: true}, {Title: "FORMULA'S MISS", Right: true, Spare: 2},
	}, rows)
}

func factor(value float64) string { return fmt.Sprintf("%.2fx", value) }

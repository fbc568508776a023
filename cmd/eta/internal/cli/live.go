package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/typed"
	"github.com/eta/eta/native"
)

func liveCommand() *cli.Command {
	commands := append(liveEventCommands(), liveItemCommand(), liveListCommand(), liveResetCommand(), liveAskCommand())
	return &cli.Command{
		Name: "live", Usage: "Count down a script's or an agent's runs",
		Description: `Example:
  id=$(eta live start --lane deploy --label "Deploy")
  eta live todo $id 2 5             two of five steps are done
  eta live wait $id                 waiting for a person...
  eta live resume $id               ...and working again
  eta live finish $id               the run joins the lane's history

A batch:
  id=$(eta live start --lane eval --total 200)
  eta live item $id task-17         or a count: eta live todo $id 57 200
  eta live finish $id

See the countdown with "eta live list" or "eta watch".`,
		Subcommands: commands,
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return cli.ShowSubcommandHelp(c)
			}
			if near := typed.Nearest(c.Args().First(), commandNames(commands)); near != "" {
				return fmt.Errorf("there is no command live %s; did you mean live %s?", c.Args().First(), near)
			}
			return fmt.Errorf("there is no command live %s; see: eta live --help", c.Args().First())
		},
	}
}

func liveListCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "Show what is running and its time left",
		Description: `Examples:
  eta live list
  eta live list --json              a list of sessions, each with its runEstimates`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "this-store", Usage: "only the sessions that record in the store in use", DisableDefaultText: true},
			&cli.BoolFlag{Name: "no-kanban", Usage: "leave out Hermes's kanban tasks", DisableDefaultText: true},
			&cli.BoolFlag{Name: "words", Usage: "a sentence for each run in place of the table, as for a chat", DisableDefaultText: true},
		},
		Action: action(liveList),
	}
}

func liveList(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	rows, err := in.host.Sessions(native.SessionFilter{ThisStore: in.Bool("this-store"), HermesWork: true, Batches: true})
	if err != nil {
		return err
	}
	if in.Bool("no-kanban") {
		rows = slices.DeleteFunc(rows, func(row core.SessionRow) bool { return strings.HasPrefix(row.SessionID, "kanban:") })
	}
	now, err := in.host.Now()
	if err != nil {
		return err
	}
	return in.show(rows, func() {
		switch {
		case len(rows) == 0:
			in.errOut.RunTree(rows, now) // a script can then test for empty output
		case in.Bool("words"):
			in.out.RunWords(rows, now)
		default:
			in.out.RunTree(rows, now)
		}
	})
}

func liveResetCommand() *cli.Command {
	return &cli.Command{
		Name: "reset", Usage: "Forget the calibration of guesses, and keep the runs",
		Description: `Examples:
  eta live reset                    this project's sessions and subagents
  eta live reset --lane deploy
  eta live reset --all`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "lane", Usage: "reset this `LANE` in place of the project"},
			&cli.BoolFlag{Name: "all", Usage: "reset every lane", DisableDefaultText: true},
		},
		Action: action(liveReset),
	}
}

func liveReset(in invocation) error {
	if err := in.wantArguments(0, 0); err != nil {
		return err
	}
	query, scope, err := in.resetScope()
	if err != nil {
		return err
	}
	cleared, err := in.host.ResetCalibration(query)
	if err != nil {
		return err
	}
	return in.show(map[string]int{"cleared": cleared}, func() {
		if cleared == 0 {
			in.out.Linef(term.Plain, "There is no calibration to forget in %s.", scope)
		} else {
			in.out.Linef(term.Plain, "Forgot the guesses of %s in %s. The runs are kept.", core.FormatPlural(cleared, "run"), scope)
		}
	})
}

func (in invocation) resetScope() (query hostabi.RunsQuery, name string, err error) {
	switch {
	case in.IsSet("lane") && in.Bool("all"):
		return query, "", errors.New("give --lane or --all, not both")
	case in.Bool("all"):
		return query, "the store", nil
	case in.IsSet("lane"):
		lane, err := in.laneFlag()
		return hostabi.RunsQuery{Lane: lane}, "lane " + lane, err
	}
	root := project.Root(".")
	return hostabi.RunsQuery{Prefix: core.ProjectLanes(root)}, "project " + root, nil
}

package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
)

func boardCommand() *cli.Command {
	return &cli.Command{
		Name: "board", Usage: "Forecast a whole Hermes kanban board", ArgsUsage: "[board]",
		Description: `Gives the board's finish, each assignee's, the chain of tasks that decides it, and the
tasks that have no ETA. With no name it reads Hermes's current board.

Examples:
  eta board
  eta board release --by "fri 17:00"`,
		Flags:  withFlags[core.BoardArgs](nil),
		Action: action(board),
	}
}

func board(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	values := flagValues[core.BoardArgs](in.Context)
	if in.NArg() > 0 {
		if in.IsSet("board") && in.String("board") != in.Args().First() {
			return errors.New("the board is given twice, as a word and as --board; leave one out")
		}
		values["board"] = in.Args().First()
	}
	args, err := decode[core.BoardArgs](values)
	if err != nil {
		return err
	}
	reply, err := core.Board(in.host, core.Request[core.BoardArgs]{Args: args})
	if err != nil {
		return err
	}
	return in.show(reply, func() { in.out.Board(reply, adviceFor) })
}

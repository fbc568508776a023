package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
)

func boardCommand() *cli.Command {
	return &cli.Command{
		Name: "board", Usage: "Forecast a whole Hermes kanban board", ArgsUsage: "[board]",
		Description: `Gives the board's finish, each assignee's, the chain of tasks that decides it, and the
tasks that have no ETA. With no name it reads Hermes's current board.`,
		Flags:  withFlags[core.BoardArgs](nil),
		Action: action(board),
	}
}

func board(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	args := core.BoardArgs{Board: cmp.Or(in.Args().First(), in.String("board"))}
	reply, err := core.Board(in.host, core.Request[core.BoardArgs]{Args: args})
	if err != nil {
		return err
	}
	return in.show(reply, func() { in.out.Board(reply) })
}

package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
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
	return in.show(reply, func() {
		in.out.Line(term.Bold, reply.Answer)
		in.showAssignees(reply)
		in.showChain(reply)
		in.showWaiting(reply, "Waits on a person:", true)
		in.showWaiting(reply, "Will not get done as things stand:", false)
		in.showNotes(reply.Notes)
	})
}

func (in invocation) showAssignees(reply core.BoardReply) {
	var rows [][]term.Cell
	for _, row := range reply.Assignees {
		rows = append(rows, term.Row(row.Name, strconv.Itoa(row.Tasks), strconv.Itoa(row.Waiting),
			orDash(row.LikelySeconds, core.FormatDuration), orDash(row.WorstSeconds, core.FormatDuration), strings.ReplaceAll(row.Status, "_", " ")))
	}
	if rows == nil {
		return
	}
	in.out.Put("\n")
	in.out.Table([]term.Column{
		{Title: "ASSIGNEE"}, {Title: "TASKS", Right: true}, {Title: "NO ETA", Right: true, Spare: 2},
		{Title: "LIKELY", Right: true}, {Title: "WORST", Right: true}, {Title: "STATUS", Spare: 1},
	}, rows)
}

// mostListed keeps a big board's lists to a screen; --json has them whole.
const mostListed = 12

func (in invocation) showList(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	in.out.Put("\n")
	in.out.Line(term.Bold, heading)
	for _, line := range lines[:min(len(lines), mostListed)] {
		in.out.Line(term.Plain, "  "+line)
	}
	if more := len(lines) - mostListed; more > 0 {
		in.out.Linef(term.Dim, "  and %d more (see --json)", more)
	}
}

func (in invocation) showChain(reply core.BoardReply) {
	described := make(map[string]string, len(reply.Tasks))
	for _, task := range reply.Tasks {
		start := "starts in " + core.FormatDuration(task.StartSeconds)
		if task.Running {
			start = "running"
		}
		described[task.ID] = cardName(task.ID, task.Title, task.Assignee) + ": " + start + ", done in " + core.FormatDuration(task.EndSeconds)
	}
	var lines []string
	for _, id := range reply.Chain {
		lines = append(lines, described[id])
	}
	in.showList("The finish is decided by:", lines)
}

func (in invocation) showWaiting(reply core.BoardReply, heading string, onPerson bool) {
	var lines []string
	for _, task := range reply.Waiting {
		if task.OnPerson == onPerson {
			lines = append(lines, cardName(task.ID, task.Title, task.Assignee)+" "+task.Reason)
		}
	}
	in.showList(heading, lines)
}

func cardName(id, title, assignee string) string {
	const longestTitle = 40
	name := id
	if title != "" {
		name += ` "` + term.Fit(term.Escape(title), longestTitle) + `"`
	}
	if assignee != "" {
		name += " (" + assignee + ")"
	}
	return name
}

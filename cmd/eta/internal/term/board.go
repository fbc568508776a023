package term

import (
	"strconv"
	"strings"

	"github.com/eta/eta/core"
)

// Board writes a whole board's forecast.
func (s *Screen) Board(reply core.BoardReply) {
	s.Line(Bold, reply.Answer)
	s.assignees(reply)
	s.chain(reply)
	s.waiting(reply, "Waits on a person:", true)
	s.waiting(reply, "Will not get done as things stand:", false)
	s.Notes(reply.Notes)
}

func (s *Screen) assignees(reply core.BoardReply) {
	var rows [][]Cell
	for _, row := range reply.Assignees {
		rows = append(rows, Row(row.Name, strconv.Itoa(row.Tasks), strconv.Itoa(row.Waiting),
			orDash(row.LikelySeconds, core.FormatDuration), orDash(row.WorstSeconds, core.FormatDuration), strings.ReplaceAll(row.Status, "_", " ")))
	}
	if rows == nil {
		return
	}
	s.Put("\n")
	s.Table([]Column{
		{Title: "ASSIGNEE"}, {Title: "TASKS", Right: true}, {Title: "NO ETA", Right: true, Spare: 2},
		{Title: "LIKELY", Right: true}, {Title: "WORST", Right: true}, {Title: "STATUS", Spare: 1},
	}, rows)
}

// mostListed keeps a big board's lists to a screen; --json has them whole.
const mostListed = 12

func (s *Screen) list(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	s.Put("\n")
	s.Line(Bold, heading)
	for _, line := range lines[:min(len(lines), mostListed)] {
		s.Line(Plain, "  "+line)
	}
	if more := len(lines) - mostListed; more > 0 {
		s.Linef(Dim, "  and %d more (see --json)", more)
	}
}

func (s *Screen) chain(reply core.BoardReply) {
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
	s.list("The finish is decided by:", lines)
}

func (s *Screen) waiting(reply core.BoardReply, heading string, onPerson bool) {
	var lines []string
	for _, task := range reply.Waiting {
		if task.OnPerson == onPerson {
			lines = append(lines, cardName(task.ID, task.Title, task.Assignee)+" "+task.Reason)
		}
	}
	s.list(heading, lines)
}

func cardName(id, title, assignee string) string {
	const longestTitle = 40
	name := id
	if title != "" {
		name += ` "` + Fit(Escape(title), longestTitle) + `"`
	}
	if assignee != "" {
		name += " (" + assignee + ")"
	}
	return name
}

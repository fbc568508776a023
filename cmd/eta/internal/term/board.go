package term

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eta/eta/core"
)

// roomForTasks is the width under which a line for each task would wrap, so that they are only counted.
const roomForTasks = 60

// Board writes a whole board's forecast.
func (s *Screen) Board(reply core.BoardReply, advice func(argument string) string) {
	s.BoardSummary(reply)
	if width := s.Width(); width > 0 && width < roomForTasks {
		s.tasksInShort(reply)
	} else {
		s.chain(reply)
		s.waiting(reply, "Waits on a person:", true)
		s.waiting(reply, "Will not get done as things stand:", false)
	}
	if len(reply.Notes) > 0 && len(reply.Assignees) > 0 {
		s.Put("\n")
	}
	s.Notes(reply.AdvisedNotes(advice))
}

var boardStatusWords = map[string]string{"blocked_on_person": "waits on a person", "unbounded": "no end in sight", "no_data": "no history"}

// BoardSummary writes a board's finish and each assignee's. Every open task is counted in a row.
func (s *Screen) BoardSummary(reply core.BoardReply) {
	s.Line(Bold, reply.Answer)
	var rows [][]Cell
	unassigned := len(reply.Tasks) + len(reply.Waiting)
	unassignedWaiting := len(reply.Waiting)
	for _, row := range reply.Assignees {
		unassigned -= row.Tasks + row.Waiting
		unassignedWaiting -= row.Waiting
		rows = append(rows, Row(row.Name, core.FormatCount(row.Tasks+row.Waiting), core.FormatCount(row.Waiting),
			lengthOrDash(row.LikelySeconds), lengthOrDash(row.WorstSeconds), boardStatusWords[row.Status]))
	}
	if unassigned > 0 {
		rows = append(rows, Row("(nobody)", core.FormatCount(unassigned), core.FormatCount(unassignedWaiting), "-", "-"))
	}
	if rows == nil {
		return
	}
	s.Put("\n")
	s.Table([]Column{
		{Title: "ASSIGNEE"}, {Title: "TASKS", Right: true}, {Title: "NO ETA", Right: true},
		{Title: "EVEN ODDS", Right: true}, {Title: "9 IN 10", Right: true, Spare: 1}, {Spare: 2},
	}, rows)
}

var waitingWords = map[string]string{
	"manual_review": "in review", "triage": "in triage", "scheduled": "parked", "no_profile": "with no profile", "cycle": "in a cycle",
	"unknown_status": "of unknown status", "no_history": "with no history", "excluded_profile": "excluded", "no_spawn": "never started",
}

// tasksInShort names the task that ends last, and counts those with no ETA by their reason.
func (s *Screen) tasksInShort(reply core.BoardReply) {
	if len(reply.Assignees) > 0 {
		s.Put("\n")
	}
	for _, task := range reply.Tasks {
		if len(reply.Chain) > 0 && task.ID == reply.Chain[len(reply.Chain)-1] {
			s.Put(Fit(Escape("Ends last: "+cmp.Or(task.Title, task.ID)), s.Width()), "\n")
		}
	}
	counts := map[string]int{}
	var reasons []string
	for _, task := range reply.Waiting {
		reason := cmp.Or(waitingWords[task.Code], strings.ReplaceAll(task.Code, "_", " "))
		if counts[reason] == 0 {
			reasons = append(reasons, reason)
		}
		counts[reason]++
	}
	if reasons == nil {
		return
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return counts[b] - counts[a] })
	for i, reason := range reasons {
		reasons[i] = core.FormatCount(counts[reason]) + " " + reason
	}
	s.List(Plain, "No ETA:", reasons)
	s.Line(Dim, "To see each task, pipe this to less.")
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
		s.Linef(Dim, "  and %s more (see --json)", core.FormatCount(more))
	}
}

func (s *Screen) chain(reply core.BoardReply) {
	described := make(map[string]string, len(reply.Tasks))
	for _, task := range reply.Tasks {
		start := "starts in " + core.FormatDuration(task.StartSeconds)
		if task.Running {
			start = "running"
		}
		described[task.ID] = cardName(task.ID, task.Title, task.Assignee) + ": " +
			start + ", done in " + core.FormatDuration(task.EndSeconds)
	}
	var lines []string
	for _, id := range reply.Chain {
		lines = append(lines, described[id])
	}
	s.list("Likely to end last, though any task that runs late can move the finish:", lines)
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

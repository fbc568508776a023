package wording

import (
	"strings"

	"github.com/eta/eta/core/internal/hermes"
)

func (n *Noted) noteNoBoard(reason error) {
	if reason != nil {
		n.note("kanban_unavailable", "The kanban board was not read: %v.", reason)
	}
}

// giveUpWorthSaying is the chance from which a task's giving up is noted: beyond what "worst" leaves out. Chosen.
const giveUpWorthSaying = 0.1

func (n *Noted) noteNoFreeSlot(board *hermes.Board) {
	d := board.Dispatch
	if running := board.RunningInAll(); d.MaxInProgress > 0 && running >= d.MaxInProgress {
		n.note("no_free_slot", "No slot is free: all boards together run %s, and kanban.max_in_progress is %d.%s",
			count(running, "task"), d.MaxInProgress, pinHint(board, "max_in_progress"))
	}
}

func (n *Noted) noteDispatch(board *hermes.Board, giveUp float64) {
	d := board.Dispatch
	if giveUp >= giveUpWorthSaying {
		n.note("failure_limit", "The chance that a task fails until Hermes blocks it is %s. "+
			"The times hold only if it is unblocked at once.", Percent(giveUp))
	}
	if d.InGateway != nil && !*d.InGateway {
		n.note("no_dispatcher", "kanban.dispatch_in_gateway is off. The range holds only while some other dispatcher is running.")
	}
	if d.ReviewsByHand() {
		n.note("manual_reviews", "Reviews wait for a person (kanban.review_dispatch is off), and the range has no time for them.")
	}
}

// noteChangingTasks names the tasks that the dispatcher is about to turn into ready work.
func (n *Noted) noteChangingTasks(board *hermes.Board, tasks []int) {
	var stale, triage []string
	for _, i := range tasks {
		switch task := &board.Tasks[i]; {
		case task.Stale:
			stale = append(stale, task.ID)
		case task.Decomposes():
			triage = append(triage, task.ID)
		}
	}
	if len(stale) > 0 {
		n.note("run_stale", "With no heartbeat for an hour, these start over at the dispatcher's next tick: %s.", firstFew(stale))
	}
	if len(triage) > 0 {
		n.note("triage_counted", "Each task in triage counts as one, but Hermes may split or reassign it: %s.", firstFew(triage))
	}
}

func (n *Noted) noteUnparsed(values []string) {
	if len(values) > 0 {
		n.note("value_unparsed", "Not understood in Hermes's files: %s.", firstFew(values))
	}
}

func (n *Noted) noteReading(board *hermes.Board) {
	n.noteUnparsed(board.Unparsed)
	if others := board.Dispatch.Others; len(others) > 0 {
		n.note("settings_not_simulated", "The forecast does not allow for these settings: %s.", strings.Join(others, ", "))
	}
	if board.Sampled {
		n.note("kanban_sampled", "The board came through Hermes's kanban tools, so the attempts of only a few tasks were seen.")
	}
	if board.Truncated {
		n.note("kanban_truncated", "The listing was cut off, so there may be more work than this counts.")
	}
	if len(board.Unreadable) > 0 {
		n.note("boards_unreadable", "Other boards share the cap but could not be read, so the work may take longer: %s.",
			firstFew(board.Unreadable))
	}
}

func pinHint(board *hermes.Board, setting string) string {
	if setting != "max_in_progress" || !board.Dispatch.FromMemory {
		return ""
	}
	return " Hermes derives that from this machine's memory; set kanban.max_in_progress in config.yaml to pin it."
}

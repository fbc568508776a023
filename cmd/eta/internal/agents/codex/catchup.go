package codex

import "github.com/eta/eta/core"

// catchUp gives what the rollouts say has happened and no hook has reported.
func catchUp(state core.LiveState) []core.LiveEvent {
	return append(answeredWaits(state, shortTail), endedTurns(state)...)
}

func answeredWaits(state core.LiveState, tailSize int64) (events []core.LiveEvent) {
	all := threadsOf(state)
	for _, run := range state.Runs {
		if run.UserWait.Since == 0 {
			continue
		}
		calls := readCalls(all[run.RunID].Rollout, tailSize)
		for _, wait := range run.Tracking.Waits {
			if wait.To > 0 || wait.RunID != run.RunID || !isOwnWait(wait.WaitID) {
				continue
			}
			if at, found := answeredAt(calls, wait.WaitID, wait.From); found {
				events = append(events,
					core.LiveEvent{Type: "resume", SessionID: state.SessionID, RunID: run.RunID, WaitID: wait.WaitID, At: at})
			}
		}
	}
	return events
}

// endedTurns finds the turns that an API error ended, and the subagents that were stopped.
func endedTurns(state core.LiveState) (events []core.LiveEvent) {
	all := threadsOf(state)
	for _, run := range state.Runs {
		current := all[run.RunID]
		for _, line := range readTail(current.Rollout, shortTail, `"task_complete"`, `"turn_aborted"`) {
			outcome := line.outcome()
			if outcome != "" && line.Payload.TurnID == current.Turn && line.at() >= run.StartedAt {
				events = append(events, core.LiveEvent{
					Type: "finish", SessionID: state.SessionID, RunID: run.RunID, At: line.at(), Outcome: outcome, KeepSubagents: true,
				})
				break
			}
		}
	}
	return events
}

// outcome is empty unless the line ends a turn.
func (l tailLine) outcome() string {
	switch {
	case l.Payload.Type == "turn_aborted":
		return "stopped"
	case l.Payload.Type != "task_complete":
		return ""
	case l.Payload.Error != nil:
		return "failed"
	}
	return "ok"
}

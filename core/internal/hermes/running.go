package hermes

import (
	"cmp"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// Underway is a kanban task or a cron job that is running now.
type Underway struct {
	// Name is "kanban" or "cron", a space and Hermes's id. Board is empty for a job.
	Name, Board string
	Label, Lane string
	// StartedAt is zero when it is not known.
	StartedAt hostabi.Instant
	// Past holds the runs that it goes by, all in its Lane.
	Past []hostabi.Run
}

// RunningTasks leaves out the tasks whose workers are taken to be gone.
func (b *Board) RunningTasks() (running []Underway) {
	pasts := map[string][]hostabi.Run{}
	for _, task := range b.Tasks {
		if !task.Running || task.Hold == Stalled {
			continue
		}
		lane := "kanban:" + task.Assignee
		if pasts[lane] == nil {
			pasts[lane] = timedIn(lane, b.ownOrPooledRuns(task.Assignee))
		}
		running = append(running, Underway{
			Name:      "kanban " + task.ID,
			Board:     b.Name,
			Label:     "@" + task.Assignee + " " + cmp.Or(task.Title, task.ID),
			Lane:      lane,
			StartedAt: cmp.Or(task.ClaimedAt, task.StartedAt),
			Past:      pasts[lane],
		})
	}
	return running
}

func (b *Board) ownOrPooledRuns(profile string) []hostabi.Run {
	if past := b.Histories[profile]; past != nil && history.HasLength(past.SimulationRuns) {
		return past.SimulationRuns
	}
	return b.PooledRuns()
}

// RunningJob gives the latest execution in progress, and reports false when there is none that looks alive.
func RunningJob(job hostabi.CronJob, now hostabi.Instant) (Underway, bool) {
	for i, execution := range latest(job.Executions) {
		if execution.Status != "claimed" && execution.Status != "running" {
			continue
		}
		// An older row that was never closed says nothing of this one.
		var cron Cron
		cron.addExecution(execution, now)
		quiet := cron.Quiet > 0
		for _, earlier := range latest(job.Executions)[i+1:] {
			cron.addExecution(earlier, now)
		}
		history.Sort(cron.Runs)
		name := cmp.Or(job.Name, job.ID)
		running := Underway{
			Name:      "cron " + job.ID,
			Label:     "cron " + name,
			Lane:      "cron:" + name,
			StartedAt: cmp.Or(execution.StartedAt, execution.ClaimedAt),
			Past:      timedIn("cron:"+name, cron.Runs),
		}
		return running, !quiet || !stalled(cron.Running[0], cron.Runs)
	}
	return Underway{}, false
}

// timedIn gives the newest of the runs that have a length, as a lane's.
func timedIn(lane string, runs []hostabi.Run) []hostabi.Run {
	timed := []hostabi.Run{}
	for _, run := range history.Newest(runs, history.Memory) {
		if run.DurationSeconds > 0 {
			run.Lane = lane
			timed = append(timed, run)
		}
	}
	return timed
}

package term

import "github.com/eta/eta/core"

// CronJobs writes each job's state, and how long it is until its run in progress or its next one is done.
func (s *Screen) CronJobs(reply core.CronJobsReply) {
	var rows [][]Cell
	for _, job := range reply.Jobs {
		style := Plain
		if job.State == "failing" || job.State == "stalled" {
			style = Yellow
		}
		times := Row(lengthOrDash(job.NextRunSeconds), lengthOrDash(job.LikelySeconds), lengthOrDash(job.WorstSeconds))
		rows = append(rows, append([]Cell{Text(Plain, job.Name), Text(style, job.State)}, times...))
	}
	if rows == nil {
		s.Line(Plain, "There are no cron jobs.")
	} else {
		s.Table([]Column{
			{Title: "CRON JOB", Whole: true}, {Title: "STATE"}, {Title: "NEXT RUN IN", Right: true, Spare: 1},
			{Title: "DONE IN", Right: true}, {Title: "9 IN 10", Right: true, Spare: 2},
		}, rows)
	}
	if reply.Unlisted > 0 {
		s.Linef(Dim, "and %s more", core.FormatCount(reply.Unlisted))
	}
	s.Notes(reply.Notes)
}

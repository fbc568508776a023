package core

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

// CronJobsReply lists the cron jobs, each with the finish of its run in progress or of its next one.
type CronJobsReply = wording.Jobs

// CronJobs forecasts each of the scheduler's jobs.
func CronJobs(host hostabi.Host, context Context) (CronJobsReply, error) {
	source, err := evidence.Open(host, context)
	if err != nil {
		return CronJobsReply{}, err
	}
	jobs, err := source.Jobs()
	if err != nil {
		return CronJobsReply{}, err
	}
	forecasts := make([]forecast.Forecast, len(jobs.Jobs))
	for i, job := range jobs.Jobs {
		job.Plan.Checkpoint = checkpointOf(host)
		forecasts[i] = forecast.Make(job.Work)
	}
	return wording.ListJobs(jobs, forecasts, source.Now), nil
}

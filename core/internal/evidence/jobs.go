package evidence

import (
	"errors"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// mostJobsListed bounds a list, in which each job costs a read of the scheduler and a forecast.
const mostJobsListed = 100

// Jobs are a scheduler's jobs. When the host has no scheduler, Unavailable gives the reason.
type Jobs struct {
	Jobs        []Job
	Unlisted    int
	Unavailable error
}

// Job is a cron job, and its run in progress or its next one.
type Job struct {
	ID, Name string
	Work
}

// Jobs gathers each cron job as a question about it would.
func (s Source) Jobs() (Jobs, error) {
	stored, err := s.host.Cron(hostabi.CronQuery{})
	if errors.Is(err, hostabi.ErrUnavailable) {
		return Jobs{Unavailable: err}, nil
	}
	if err != nil {
		return Jobs{}, hostError("the cron jobs", err)
	}
	listed := stored.Jobs[:min(len(stored.Jobs), mostJobsListed)]
	jobs := Jobs{Unlisted: len(stored.Jobs) - len(listed)}
	for _, job := range listed {
		work, err := s.Gather(request.EstimateArgs{CronJob: job.ID})
		if err != nil {
			return Jobs{}, err
		}
		if work.Cron != nil && work.Cron.Found {
			jobs.Jobs = append(jobs.Jobs, Job{ID: job.ID, Name: job.Name, Work: work})
		}
	}
	return jobs, nil
}

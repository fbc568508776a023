package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

const (
	// pageSize is the most that GitHub gives.
	pageSize = "100"
	// mostJobPages keeps a server that never ends its list from holding eta.
	mostJobPages = 50
)

// run is the newest attempt of a workflow run, as the REST API gives it.
type run struct {
	ID         int64 `json:"id"`
	WorkflowID int64 `json:"workflow_id"`
	// Name changes from run to run in a workflow that sets run-name. Path does not.
	Name           string    `json:"name"`
	Path           string    `json:"path"`
	URL            string    `json:"html_url"`
	Event          string    `json:"event"`
	Branch         string    `json:"head_branch"`
	Commit         string    `json:"head_sha"`
	Status         string    `json:"status"`
	Conclusion     string    `json:"conclusion"`
	Attempt        int       `json:"run_attempt"`
	CreatedAt      time.Time `json:"created_at"`
	StartedAt      time.Time `json:"run_started_at"`
	HeadRepository struct {
		FullName string `json:"full_name"`
	} `json:"head_repository"`
}

// needsApproval is true of a run that is held before its first job, such as one from a new contributor's fork.
func (r run) needsApproval() bool {
	return r.Status == "action_required" || r.Conclusion == "action_required"
}

func (r run) over() bool { return r.Status == "completed" && !r.needsApproval() }

func passes(conclusion string) bool {
	return conclusion == "success" || conclusion == "skipped" || conclusion == "neutral"
}

func fails(conclusion string) bool { return conclusion == "failure" || conclusion == "timed_out" }

// workflow names the run's workflow by its file.
func (r run) workflow() string {
	path, _, _ := strings.Cut(r.Path, "@")
	return cmp.Or(strings.TrimPrefix(path, ".github/workflows/"), r.Name)
}

func (r run) lane() string {
	address, _ := parseRunURL(r.URL) // without one, the workflow alone names the lane
	return core.LaneName("gh:" + address.repository + "/" + r.workflow())
}

// batch is the id that core.ReadRuns gives the jobs of this attempt.
func (r run) batch() string {
	if r.Attempt > 1 {
		return fmt.Sprintf("%d-%d", r.ID, r.Attempt)
	}
	return strconv.FormatInt(r.ID, 10)
}

// job has the fields of the REST API that core.ReadRuns reads.
type job struct {
	RunID       int64      `json:"run_id"`
	Attempt     int        `json:"run_attempt"`
	Name        string     `json:"name"`
	Branch      string     `json:"head_branch"`
	Event       string     `json:"event"`
	Status      string     `json:"status"`
	Conclusion  string     `json:"conclusion"`
	StartedAt   *time.Time `json:"started_at"`
	CompletedAt *time.Time `json:"completed_at"`
}

func (c client) run(ctx context.Context, id string) (run, error) {
	var reply run
	_, err := c.get(ctx, "runs/"+id, nil, &reply)
	return reply, err
}

// runs gives the first page of a list, newest first.
func (c client) runs(ctx context.Context, path string, filter url.Values) ([]run, error) {
	filter.Set("per_page", pageSize)
	filter.Set("exclude_pull_requests", "true") // leaves out a field, and no run
	var reply struct {
		Runs []run `json:"workflow_runs"`
	}
	_, err := c.get(ctx, path, filter, &reply)
	return reply.Runs, err
}

// jobs gives those of the run's newest attempt, each marked with what its run says of it.
func (c client) jobs(ctx context.Context, of run) ([]job, error) {
	var jobs []job
	for page := 1; page <= mostJobPages; page++ {
		var reply struct{ Jobs []job }
		query := url.Values{"per_page": {pageSize}, "page": {strconv.Itoa(page)}}
		more, err := c.get(ctx, fmt.Sprintf("runs/%d/jobs", of.ID), query, &reply)
		if err != nil {
			return nil, err
		}
		for _, job := range reply.Jobs {
			job.RunID, job.Attempt = of.ID, max(of.Attempt, 1)
			job.Branch, job.Event = of.Branch, of.Event
			jobs = append(jobs, job)
		}
		if !more {
			return jobs, nil
		}
	}
	return nil, fmt.Errorf("run %d has over %d jobs, which is more than eta follows", of.ID, len(jobs))
}

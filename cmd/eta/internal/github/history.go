package github

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

const (
	// earlierRuns is how many of a workflow's runs are learned from. Each costs a request, once.
	earlierRuns = 20
	// fetchesAtOnce is few, because GitHub limits bursts.
	fetchesAtOnce = 4
)

// history gives the jobs of the workflow's earlier runs. The first call fetches those that the store lacks.
func (w *Watcher) history(ctx context.Context, of run) (hostabi.Runs, error) {
	lane := of.lane()
	if known, ok := w.histories[lane]; ok {
		return known, nil
	}
	stored, err := w.host.Runs(hostabi.RunsQuery{Lane: lane})
	if err != nil {
		return nil, err
	}
	listed, err := w.client.runs(ctx, fmt.Sprintf("workflows/%d/runs", of.WorkflowID), url.Values{"status": {"completed"}})
	if err != nil {
		return nil, err
	}
	fetched, err := w.fetchJobs(ctx, w.missing(listed, stored.Runs))
	// What came before a fault need not be fetched again.
	w.store(fetched)
	if err != nil {
		return nil, err
	}
	w.histories[lane] = slices.Concat(stored.Runs, fetched)
	return w.histories[lane], nil
}

// showsWholeWorkflow is false of a cancelled run, which was cut short, and of a re-run, which may repeat only a part.
func (r run) showsWholeWorkflow() bool {
	return r.over() && r.Attempt <= 1 && (r.Conclusion == "success" || fails(r.Conclusion))
}

// missing picks the runs to fetch. The stored ones are in the order of their starts.
func (w *Watcher) missing(listed []run, stored hostabi.Runs) []run {
	listed = slices.DeleteFunc(listed, func(r run) bool { return !r.showsWholeWorkflow() })
	listed = listed[:min(len(listed), earlierRuns)]

	have := map[string]bool{}
	for _, job := range stored {
		have[job.Batch] = true
	}
	setting, _ := w.host.Setting("keep_runs") // the key exists
	kept, _ := strconv.Atoi(setting)
	full := kept > 0 && len(stored) >= kept
	return slices.DeleteFunc(listed, func(r run) bool {
		trimmed := full && hostabi.InstantOf(r.CreatedAt) < stored[0].StartedAt
		return have[r.batch()] || trimmed
	})
}

// fetchJobs gives the finished jobs of some runs: with an error, of those that it got whole.
func (w *Watcher) fetchJobs(ctx context.Context, runs []run) (hostabi.Runs, error) {
	finished := make([]hostabi.Runs, len(runs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetchesAtOnce)
	for i, earlier := range runs {
		group.Go(func() error {
			jobs, err := w.client.jobs(ctx, earlier)
			if err != nil {
				return err
			}
			file, err := w.read(earlier, jobs)
			finished[i] = file.Runs
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(finished...), err
}

// read turns jobs into runs by the rules of eta import.
func (w *Watcher) read(of run, jobs []job) (core.RunFile, error) {
	if len(jobs) == 0 {
		return core.RunFile{}, nil
	}
	content, err := json.Marshal(jobs)
	if err != nil {
		return core.RunFile{}, err
	}
	options := core.RunFileOptions{Lane: of.lane()}
	file, err := core.ReadRuns(w.host, core.Request[core.RunFileOptions]{Args: options}, bytes.NewReader(content))
	if err != nil {
		return core.RunFile{}, fmt.Errorf("reading the jobs of run %d: %w", of.ID, err)
	}
	return file, nil
}

// store keeps jobs for the next call. This one can do without, so a fault is only noted.
func (w *Watcher) store(jobs hostabi.Runs) {
	if len(jobs) == 0 {
		return
	}
	if _, err := w.host.Import([]hostabi.Runs{jobs}, nil); err != nil {
		w.storeFault = err
	}
}

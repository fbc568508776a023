package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// appearWait is how long after a push its runs may take to appear.
const appearWait = 2 * time.Minute

// choice is the runs to follow. It has none while those of a push are awaited.
type choice struct {
	title string
	runs  []run
	notes []string
}

func (w *Watcher) choose(ctx context.Context) (choice, error) {
	if w.run != "" {
		named, err := w.client.run(ctx, w.run)
		title := fmt.Sprintf("%s on %s, run %d", named.workflow(), named.Branch, named.ID)
		return choice{title: title, runs: []run{named}}, err
	}
	local, err := readCheckout(ctx)
	if err != nil {
		return choice{}, err
	}
	filter := url.Values{"branch": {local.branch}}
	if local.branch == "" {
		filter = url.Values{"head_sha": {local.head}}
	}
	listed, err := w.client.runs(ctx, "runs", filter)
	if err != nil {
		return choice{}, err
	}
	return chooseForBranch(local, listed, w.clock())
}

// chooseForBranch finds the runs of the branch's newest commit. An older commit's must not pass for them.
func chooseForBranch(local checkout, listed []run, now time.Time) (choice, error) {
	branch := cmp.Or(local.branch, "HEAD")
	listed = checksAmong(listed)
	slices.SortStableFunc(listed, func(a, b run) int { return b.CreatedAt.Compare(a.CreatedAt) })

	own := slices.IndexFunc(listed, func(r run) bool { return r.Commit == local.pushed })
	switch {
	case own >= 0:
		// Other people's forks have branches of the same name.
		source := listed[own].HeadRepository
		listed = slices.DeleteFunc(listed, func(r run) bool { return r.HeadRepository != source })
	case now.Sub(local.pushedAt) < appearWait:
		return choice{title: fmt.Sprintf("%s at %.7s", branch, local.pushed)}, nil
	case len(listed) == 0:
		return choice{}, fmt.Errorf("GitHub Actions has no runs for %.200q; push it, open a pull request or name a run", branch)
	case listed[0].CreatedAt.Before(local.pushedAt):
		return choice{}, fmt.Errorf("GitHub Actions has no runs for %.7s, the tip of %.200q; for an earlier run: eta gh %d",
			local.pushed, branch, listed[0].ID)
	}

	commit := listed[0].Commit
	chosen := choice{title: fmt.Sprintf("%s at %.7s", branch, commit)}
	for _, candidate := range listed {
		replaced := slices.ContainsFunc(chosen.runs, func(newer run) bool {
			return newer.WorkflowID == candidate.WorkflowID && newer.Event == candidate.Event
		})
		if candidate.Commit == commit && !replaced {
			chosen.runs = append(chosen.runs, candidate)
		}
	}
	if local.head != "" && local.head != commit {
		chosen.notes = []string{fmt.Sprintf("These runs are of %.7s, and your checkout is at %.7s.", commit, local.head)}
	}
	return chosen, nil
}

// checksAmong leaves out the runs that only happen to be on a commit, such as scheduled ones, unless there are no others.
func checksAmong(listed []run) []run {
	events := []string{"push", "pull_request", "pull_request_target", "merge_group", "workflow_run", "workflow_dispatch"}
	checks := slices.DeleteFunc(slices.Clone(listed), func(r run) bool { return !slices.Contains(events, r.Event) })
	if len(checks) == 0 {
		return listed
	}
	return checks
}

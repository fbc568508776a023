package runfile

import (
	"cmp"
	"path"
	"strings"
)

// workflows finds the lanes of runs from GitHub's REST API. Where a workflow sets run-name, a run's name is its title.
// An ordinary run by schedule or by hand has its name as its title too, so only the whole file tells the two apart.
type workflows struct {
	byFile map[string]*workflow
	// open has, by a lane that stands in for the time being, the runs whose name is their title.
	open map[string]titledRun
}

type titledRun struct {
	workflow *workflow
	lane     string
}

// workflow holds names as the lanes that they would give.
type workflow struct {
	file        string
	own         map[string]bool // names that were not their run's title
	firstOwn    string
	firstTitle  string
	setsRunName bool
}

// workflowLane gives a run's lane, or one that settleWorkflows will replace.
func (c *collector) workflowLane(r record, lane string) string {
	if r.tool.name != gitHubRunsFormat || c.options.LaneColumn != "" || r.has("workflowname") {
		return lane
	}
	file, _, _ := strings.Cut(r.named("path"), "@")
	name, title := r.named("name"), r.named("displaytitle")
	if file == "" || title == "" || name == file { // GitHub names a workflow that it cannot read after its file
		return lane
	}
	if c.workflows == nil {
		c.workflows = &workflows{byFile: map[string]*workflow{}, open: map[string]titledRun{}}
	}
	key := r.named("workflowid") + " " + file
	w := c.workflows.byFile[key]
	if w == nil {
		w = &workflow{file: c.laneName(path.Base(file), false), own: map[string]bool{}}
		c.workflows.byFile[key] = w
	}
	if name != title {
		w.own[lane] = true
		w.firstOwn = cmp.Or(w.firstOwn, lane)
		return lane
	}
	w.firstTitle = cmp.Or(w.firstTitle, lane)
	hasOwnTitle := among(" push pull_request pull_request_target ", r.named("event"))
	w.setsRunName = w.setsRunName || hasOwnTitle || lane != w.firstTitle
	standIn := key + "\x00" + lane
	c.workflows.open[standIn] = titledRun{w, lane}
	return standIn
}

func (c *collector) settleWorkflows() {
	if c.workflows == nil {
		return
	}
	for i, run := range c.result.Runs {
		c.result.Runs[i].Lane = c.workflows.settled(run.Lane)
	}
	for i, run := range c.result.Running {
		c.result.Running[i].Lane = c.workflows.settled(run.Lane)
	}
}

func (all *workflows) settled(lane string) string {
	run, isOpen := all.open[lane]
	switch {
	case !isOpen:
		return lane
	case !run.workflow.setsRunName || run.workflow.own[run.lane]:
		return run.lane
	}
	return cmp.Or(run.workflow.firstOwn, run.workflow.file)
}

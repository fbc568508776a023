package formats

import (
	"cmp"
	"path"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// Workflows finds the lanes of runs from GitHub's REST API. Where a workflow sets run-name, a run's name is its title.
// An ordinary run by schedule or by hand has its name as its title too, so only the whole file tells the two apart.
type Workflows struct {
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

// LaneOf gives a run's lane, or a stand-in for Settled to replace. laneFor makes a lane's name of a workflow's file.
func (all *Workflows) LaneOf(r record.Record, lane string, laneFor func(file string) string) string {
	if r.Tool.Name != gitHubRunsFormat || r.Has("workflowname") {
		return lane
	}
	file, _, _ := strings.Cut(r.Named("path"), "@")
	name, title := r.Named("name"), r.Named("displaytitle")
	if file == "" || title == "" || name == file { // GitHub names a workflow that it cannot read after its file
		return lane
	}
	if all.byFile == nil {
		*all = Workflows{byFile: map[string]*workflow{}, open: map[string]titledRun{}}
	}
	key := r.Named("workflowid") + " " + file
	w := all.byFile[key]
	if w == nil {
		w = &workflow{file: laneFor(path.Base(file)), own: map[string]bool{}}
		all.byFile[key] = w
	}
	if name != title {
		w.own[lane] = true
		w.firstOwn = cmp.Or(w.firstOwn, lane)
		return lane
	}
	w.firstTitle = cmp.Or(w.firstTitle, lane)
	hasOwnTitle := parse.Among(" push pull_request pull_request_target ", r.Named("event"))
	w.setsRunName = w.setsRunName || hasOwnTitle || lane != w.firstTitle
	standIn := key + "\x00" + lane
	all.open[standIn] = titledRun{w, lane}
	return standIn
}

// Settled gives the lane for a stand-in, by all the runs so far, and any other lane as it is.
func (all *Workflows) Settled(lane string) string {
	run, isOpen := all.open[lane]
	switch {
	case !isOpen:
		return lane
	case !run.workflow.setsRunName || run.workflow.own[run.lane]:
		return run.lane
	}
	return cmp.Or(run.workflow.firstOwn, run.workflow.file)
}

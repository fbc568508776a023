package live

import (
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
)

// `eta run` names a lane of a project with commandEnding, and gives each run these tags.
const commandEnding, commandTag, folderTag = "run/", "command", "folder"

// plainCommandTags are those of the plain command at the top of its project, which a command's untagged runs are
// taken for. Otherwise a few tagged runs from another folder would be the only peers, and outweigh all that was
// recorded before them. A run that is no command has none.
func (r *Run) plainCommandTags() hostabi.Tags {
	name, isCommand := strings.CutPrefix(r.Lane, r.Tracking.projectLanes()+commandEnding)
	if !isCommand {
		return hostabi.Tags{}
	}
	own := r.private().Names.Tags.Values()
	if own[folderTag] == nil {
		return hostabi.Tags{}
	}
	var command any = name
	if strings.Contains(name, " #") { // such a lane holds one command only
		command = own[commandTag]
	}
	plain, _ := hostabi.NewTags(map[string]any{commandTag: command, folderTag: "."}) // within the limits, as the run's own are
	return plain
}

// withTags gives some tags to the runs that have none.
func withTags(runs []hostabi.Run, tags hostabi.Tags) []hostabi.Run {
	if tags.IsZero() {
		return runs
	}
	runs = slices.Clone(runs)
	for i := range runs {
		if runs[i].Tags.IsZero() {
			runs[i].Tags = tags
		}
	}
	return runs
}

package live

import (
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
)

// `eta run` names a lane of a project with commandEnding, and gives each run these tags.
const commandEnding, commandTag, folderTag = "run/", "command", "folder"

// withCommandTags takes a command's untagged runs for the plain command at the top of its project. Otherwise a
// few tagged runs from another folder would be the only peers, and outweigh all that was recorded before them.
func (r *Run) withCommandTags(runs []hostabi.Run) []hostabi.Run {
	own := r.private().Names.Tags.Values()
	var command any
	name, isCommand := strings.CutPrefix(r.Lane, r.Tracking.projectLanes()+commandEnding)
	switch {
	case !isCommand || own[folderTag] == nil:
		return runs
	case strings.Contains(name, " #"): // such a lane holds one command only
		command = own[commandTag]
	default:
		command = name
	}
	plain, _ := hostabi.NewTags(map[string]any{commandTag: command, folderTag: "."}) // within the limits, as the run's own are
	runs = slices.Clone(runs)
	for i := range runs {
		if runs[i].Tags.IsZero() {
			runs[i].Tags = plain
		}
	}
	return runs
}

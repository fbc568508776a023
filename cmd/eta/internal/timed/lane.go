package timed

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// label is the name to show, which needs none of eta's files. A batch's runs share one.
func (c Command) label() string {
	if lane := strings.TrimSpace(c.Lane); lane != "" {
		return lane
	}
	command := describe(c.Words)
	if c.Batch != "" {
		return command.program()
	}
	if folder := project.Subfolder("."); folder != "." {
		return command.shown + " in " + folder
	}
	return command.shown
}

// startEvent names the run's lane, and tags the run with what sets it apart there.
func (c Command) startEvent(host *native.Host, label string) core.LiveEvent {
	event := core.LiveEvent{
		Type: "start", SessionID: "run-" + strings.ToLower(rand.Text()[:8]), AtOnce: true, Project: project.Root("."),
		Lane: strings.TrimSpace(c.Lane), Label: label, Task: label, Item: c.Item, Tags: c.Tags, Batch: c.Batch,
	}
	if event.Lane != "" {
		return event
	}
	namer := namer{Command: c, description: describe(c.Words), host: host, prefix: core.ProjectLanes(event.Project) + "run/"}
	event.Lane = namer.prefix + namer.laneName()
	event.Tags = namer.tags()
	return event
}

// namer places a command that was given no lane.
type namer struct {
	Command
	description
	host *native.Host
	// prefix starts the names of the project's lanes of commands.
	prefix string
}

func (n namer) laneName() string {
	name, former := strings.Join(n.name, " "), formerName(n.Words)
	switch {
	case n.Batch != "":
		return n.batchLaneName(former)
	case former != name && len(n.runsOf(former)) > 0:
		return former
	case n.onlyInterpreter():
		return n.name[0] + n.digest()
	}
	return name
}

// batchLaneName is chosen by the first of the batch's runs, whatever the others' commands are.
func (n namer) batchLaneName(former string) string {
	batch := sha256.Sum256([]byte(n.prefix + "\x00" + n.Batch))
	folder := filepath.Join(n.host.Folder(), "live", "batch-lanes")
	agreed := n.agree(filepath.Join(folder, fmt.Sprintf("%x", batch[:16])), func() string {
		dropUnused(folder)
		if slices.ContainsFunc(n.runsOf(former), func(run hostabi.Run) bool { return run.Batch != "" && run.Item == "" }) {
			return former
		}
		return n.program()
	})
	return cmp.Or(agreed, n.program())
}

// runsOf gives the latest runs, which show how a lane is used. It takes a store that fails for an empty one.
// Recording the run reports the fault.
func (n namer) runsOf(name string) hostabi.Runs {
	history, _ := n.host.Runs(hostabi.RunsQuery{Lane: n.prefix + name, Newest: 2000})
	return history.Runs
}

// tags describes the command. A tag that the user gave is kept as it is.
func (n namer) tags() hostabi.Tags {
	values := map[string]any{"folder": project.Subfolder("."), "command": n.shown}
	if !n.whole && n.Item == "" {
		values["command"] = n.shown + n.digest()
	}
	maps.Copy(values, n.Tags.Values())
	tags, err := hostabi.NewTags(values)
	if err != nil {
		return n.Tags // together they are over the limit
	}
	return tags
}

// digest tells apart commands that look alike. Its key stays out of the store, so that a copy of the store
// cannot confirm a guess at a password. With no key there is no digest.
func (n namer) digest() string {
	key := n.agree(filepath.Join(n.host.Folder(), "command.key"), rand.Text)
	if key == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(strings.Join(n.Words, "\x00")))
	return fmt.Sprintf(" #%x", mac.Sum(nil)[:3])
}

func (n namer) agree(path string, propose func() string) string {
	if n.host.Folder() == "" {
		return ""
	}
	return agree(path, propose)
}

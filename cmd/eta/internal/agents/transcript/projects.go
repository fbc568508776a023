package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
)

var (
	// nestedWorktree is where Claude Code, and many people, keep worktrees inside a repository.
	nestedWorktree = regexp.MustCompile(`[/\\](\.claude[/\\]|\.)worktrees[/\\].*`)
	// codexWorktree is a worktree of Codex's own, which has its repository's name.
	codexWorktree = regexp.MustCompile(`[/\\]\.codex[/\\]worktrees[/\\][^/\\]+[/\\]([^/\\]+)`)
)

type projectLanes struct {
	prefix string
	// gone says that the folder no longer exists, so the hooks may have known it as part of another project.
	gone bool
}

// projectsOf names each place's lanes as a hook did, or would have, when the session ran.
func projectsOf(sessions []Session) map[Place]projectLanes {
	known := clues{worktrees: map[string]string{}, byRemote: soleRoots{}, byName: soleRoots{}, gone: map[string]bool{}}
	projects := map[Place]projectLanes{}
	for _, session := range sessions {
		place := session.Place
		if _, done := projects[place]; done {
			continue
		}
		if !exists(place.Folder) {
			projects[place] = projectLanes{gone: true}
			known.gone[place.Folder] = true
			continue
		}
		root := project.Root(place.Folder)
		projects[place] = projectLanes{prefix: core.ProjectLanes(root)}
		known.learn(root, place.Remote)
	}
	for place, lanes := range projects {
		switch {
		case place.Folder == "":
			lanes.prefix = "live/" // as the tracker names a run with no project
		case lanes.gone:
			lanes.prefix = core.ProjectLanes(known.rootOf(place))
		}
		projects[place] = lanes
	}
	return projects
}

// exists is false for another system's path, which would otherwise be taken as relative.
func exists(folder string) bool {
	_, err := os.Stat(folder)
	return err == nil && filepath.IsAbs(folder)
}

// clues are what the projects that still exist say of the folders that do not.
type clues struct {
	worktrees        map[string]string // each one's project
	byRemote, byName soleRoots
	gone             map[string]bool
}

// soleRoots gives the project that has a key, or nothing when several have it.
type soleRoots map[string]string

func (s soleRoots) add(key, root string) {
	if first, seen := s[key]; seen && first != root {
		root = ""
	}
	if key != "" {
		s[key] = root
	}
}

func (c clues) learn(root, remote string) {
	c.byRemote.add(remote, root)
	c.byName.add(filepath.Base(root), root)
	for _, worktree := range project.Worktrees(root) {
		c.worktrees[worktree] = root
	}
}

func (c clues) rootOf(place Place) string {
	folder := nestedWorktree.ReplaceAllString(cmp.Or(place.MadeFrom, place.Folder), "")
	if !filepath.IsAbs(folder) {
		return folder
	}
	top := folder
	for above := folder; !exists(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		if root := c.worktrees[above]; root != "" {
			return root
		}
		if c.gone[above] {
			top = above
		}
	}
	if root := c.byRemote[place.Remote]; root != "" {
		return root
	}
	if match := codexWorktree.FindStringSubmatch(folder); match != nil && c.byName[match[1]] != "" {
		return c.byName[match[1]]
	}
	return project.Root(top)
}

package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/eta/eta/core"
)

func TestFoldersThatAreGoneFindTheirProject(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	in := func(path string) string { return filepath.Join(top, path) }
	for path, text := range map[string]string{
		"shop/.git/HEAD": "", "shop/.git/worktrees/fix/gitdir": in("fix/.git"), "clone/.git/HEAD": "", "copy/.git/HEAD": "",
	} {
		if err := os.MkdirAll(filepath.Dir(in(path)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(in(path), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := map[Place]string{
		{Folder: in("shop"), Remote: "shop.git"}:       in("shop"),
		{Folder: in("shop/removed")}:                   in("shop"),
		{Folder: in("shop/.claude/worktrees/a")}:       in("shop"),
		{Folder: in("fix/src")}:                        in("shop"),
		{Folder: in("pruned"), MadeFrom: in("shop")}:   in("shop"),
		{Folder: in("pruned2"), Remote: "shop.git"}:    in("shop"),
		{Folder: in(".codex/worktrees/1a2b/shop")}:     in("shop"),
		{Folder: in("clone"), Remote: "twice.git"}:     in("clone"),
		{Folder: in("copy"), Remote: "twice.git"}:      in("copy"),
		{Folder: in("either"), Remote: "twice.git"}:    in("either"),
		{Folder: in("deleted")}:                        in("deleted"),
		{Folder: in("deleted/src")}:                    in("deleted"),
		{Folder: in("deleted2/.claude/worktrees/a/b")}: in("deleted2"),
		{Folder: `Q:\code\shop\.claude\worktrees\a`}:   `Q:\code\shop`,
	}
	var sessions []Session
	for place := range want {
		sessions = append(sessions, Session{Place: place})
	}
	for place, got := range projectsOf(sessions) {
		if got.prefix != core.ProjectLanes(want[place]) {
			t.Errorf("%+v is in %s, want the project %s", place, got.prefix, want[place])
		}
	}
}

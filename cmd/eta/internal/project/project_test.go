package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWorktreesShareAProject(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	top := realPath(t.TempDir())
	for _, args := range [][]string{
		{"init", "shop"},
		{"-C", "shop", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c",
			"commit.gpgsign=false", "commit", "--allow-empty", "-m", "first"},
		{"-C", "shop", "worktree", "add", "../fix"},
		{"init", "shop/vendor/lib"},
		{"clone", "--bare", "shop", "bare.git"},
		{"-C", "bare.git", "worktree", "add", "../linked"},
	} {
		if output, err := exec.Command("git", append([]string{"-C", top}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	for dir, want := range map[string]string{
		"shop": "shop", "shop/vendor": "shop", "fix": "shop", "fix/removed": "shop",
		"shop/vendor/lib": "shop/vendor/lib", "linked": "bare.git",
	} {
		if got := Root(filepath.Join(top, dir)); got != filepath.Join(top, want) {
			t.Errorf("the project of %s is %s, want %s", dir, got, want)
		}
	}
}

func TestAnEmptyGitFolderOrFileIsNoRepository(t *testing.T) {
	withFolder, withFile := realPath(t.TempDir()), realPath(t.TempDir())
	if err := errors.Join(os.Mkdir(withFolder+"/.git", 0o700), os.WriteFile(withFile+"/.git", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, top := range []string{withFolder, withFile} {
		if work := filepath.Join(top, "work"); Root(work) != work || Subfolder(work) != "." {
			t.Errorf("the project of %s is %s", work, Root(work))
		}
	}
}

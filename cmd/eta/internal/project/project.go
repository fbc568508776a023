// Package project finds the project that a folder belongs to.
package project

import (
	"os"
	"path/filepath"
	"strings"
)

// Root is the top folder of the git repository that dir is in, the same for all its worktrees,
// or outside a repository dir itself. It reads git's files, as starting git would slow every hook.
func Root(dir string) string {
	dir = realPath(dir)
	if top, found := worktreeOf(dir); found {
		return mainWorktree(top)
	}
	return dir
}

// Subfolder is the path of dir from the top of its worktree, with slashes. It is "." there, and outside a repository.
func Subfolder(dir string) string {
	dir = realPath(dir)
	top, found := worktreeOf(dir)
	path, err := filepath.Rel(top, dir)
	if !found || err != nil {
		return "."
	}
	return filepath.ToSlash(path)
}

func worktreeOf(dir string) (top string, found bool) {
	for folder := dir; ; folder = filepath.Dir(folder) {
		if isRepository(folder) {
			return folder, true
		}
		if folder == filepath.Dir(folder) {
			return "", false
		}
	}
}

// isRepository wants a .git file that points elsewhere, or a .git folder with a HEAD, as git does.
// Codex's sandbox leaves empty ones.
func isRepository(folder string) bool {
	gitDir := filepath.Join(folder, ".git")
	if link, err := os.ReadFile(gitDir); err == nil {
		return strings.HasPrefix(string(link), "gitdir:")
	}
	_, err := os.Stat(filepath.Join(gitDir, "HEAD"))
	return err == nil
}

// Worktrees lists a project's linked worktrees, with those that were deleted but not yet pruned.
func Worktrees(root string) []string {
	var folders []string
	for _, list := range []string{filepath.Join(root, ".git", "worktrees"), filepath.Join(root, "worktrees")} {
		entries, _ := os.ReadDir(list) // most projects have none, and only a bare one has the second list
		for _, entry := range entries {
			if link, err := readPath(filepath.Join(list, entry.Name()), "gitdir"); err == nil {
				folders = append(folders, filepath.Dir(link))
			}
		}
	}
	return folders
}

// mainWorktree follows a linked worktree back to its repository. A submodule has no commondir, and so
// is a project of its own.
func mainWorktree(folder string) string {
	gitDir, err := readPath(folder, ".git")
	if err != nil {
		return folder
	}
	common, err := readPath(gitDir, "commondir")
	switch {
	case err != nil:
		return folder
	case filepath.Base(common) == ".git":
		return filepath.Dir(common)
	}
	return common // a bare repository
}

// readPath reads one of git's files that hold a path, which may be relative to the file's folder.
func readPath(folder, name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return "", err
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return realPath(path), nil
}

// realPath gives a folder one name however it was reached. One that has gone keeps the name it had.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

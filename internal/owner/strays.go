package owner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Strays are files that another user made, and that the rightful owner cannot write.
type Strays struct {
	owner identity
	paths []string
}

// FindStrays looks for what the owner of model cannot write: at each path, inside it, and on the way to it
// from model.
func FindStrays(model string, paths ...string) Strays {
	info, err := os.Stat(model)
	if err != nil {
		return Strays{}
	}
	id, known := identityOf(info)
	if !known || id.user == root {
		return Strays{}
	}
	strays := Strays{owner: id}
	for _, path := range paths {
		if strays.noteAbove(model, path) {
			continue
		}
		_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && strays.note(path) && entry.IsDir() {
				return fs.SkipDir
			}
			return nil // what cannot be listed is its own check's to report
		})
	}
	return strays
}

func (s *Strays) noteAbove(model, path string) bool {
	folder := filepath.Dir(path)
	if !strings.HasPrefix(folder, model+string(filepath.Separator)) {
		return false
	}
	return s.noteAbove(model, folder) || s.note(folder)
}

func (s *Strays) note(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return false
	}
	id, _ := identityOf(info)
	writable := info.Mode()&0o002 != 0 || id.group == s.owner.group && info.Mode()&0o020 != 0
	if id.user == s.owner.user || writable {
		return false
	}
	if !slices.Contains(s.paths, path) {
		s.paths = append(s.paths, path)
	}
	return true
}

// Any reports whether there are strays.
func (s Strays) Any() bool { return len(s.paths) > 0 }

// Problem says what is wrong.
func (s Strays) Problem() string {
	return fmt.Sprintf("user %d cannot write %s, which another user made, as an earlier eta did when run as root",
		s.owner.user, strings.Join(s.paths, ", "))
}

// Fix never deletes, since a write-ahead log may hold the only copy of a write.
func (s Strays) Fix() string {
	return fmt.Sprintf("as root, run `chown -hR %d:%d %s`, then restart the agent",
		s.owner.user, s.owner.group, shellquote.Join(s.paths...))
}

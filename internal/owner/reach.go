package owner

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Barrier names the file or folder that keeps the owner of model from running a program, or is empty.
// It knows only that owner's main group, and no access control lists.
func Barrier(model, program string) string {
	info, err := os.Stat(model)
	if err != nil {
		return ""
	}
	runner, known := identityOf(info)
	path, err := filepath.EvalSymlinks(program)
	if !known || runner.user == root || runner.user == os.Geteuid() || err != nil {
		return ""
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && !runner.mayExecute(info) {
			return path
		}
	}
	return ""
}

func (who identity) mayExecute(info fs.FileInfo) bool {
	id, _ := identityOf(info)
	switch {
	case id.user == who.user:
		return info.Mode()&0o100 != 0
	case id.group == who.group:
		return info.Mode()&0o010 != 0
	}
	return info.Mode()&0o001 != 0
}

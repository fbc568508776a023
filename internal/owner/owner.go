// Package owner keeps files usable by the user whose folder they lie in, whoever runs eta
// (docs/install.md#other-users).
package owner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const root = 0

// identity is a file's owner and group.
type identity struct{ user, group int }

// Become makes what this goroutine creates belong to the owner of path, or of the nearest folder above it,
// until restore is called. No file is ever root's in between, so a kill leaves none. It does nothing
// unless eta runs as root, and refuses where root cannot do this.
func Become(path string) (restore func(), err error) {
	if os.Geteuid() != root {
		return func() {}, nil
	}
	place, id, found := nearest(path)
	if !found || id.user == root {
		return func() {}, nil
	}
	restore, err = createAs(id)
	if err != nil {
		return nil, refusal(place, id)
	}
	return restore, nil
}

// BecomeIn is [Become] for a folder, which it also makes, for its owner alone, if it is missing.
func BecomeIn(folder string) (restore func(), err error) {
	restore, err = Become(folder)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}

// Require refuses a user who can neither [Become] the owner of path nor be it. It is for another program's
// files. Root's folders are open to all, since nothing in them can shut root out.
func Require(path string) error {
	user := os.Geteuid()
	place, id, found := nearest(path)
	if !found || user == root || user == id.user || id.user == root && isFolder(place) {
		return nil
	}
	return refusal(place, id)
}

func refusal(path string, id identity) error {
	return fmt.Errorf("%s belongs to user %d, who could not use what eta wrote there; run eta as that user", path, id.user)
}

// nearest finds path, or else the closest folder above it that exists. A folder like /tmp is nobody's.
func nearest(path string) (place string, id identity, found bool) {
	for {
		info, err := os.Stat(path)
		if err == nil {
			id, found = identityOf(info)
			return path, id, found && info.Mode()&fs.ModeSticky == 0
		}
		if filepath.Dir(path) == path {
			return "", identity{}, false
		}
		path = filepath.Dir(path)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Shared reports whether a file is another user's, or other users may write it.
func Shared(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	id, known := identityOf(info)
	return known && (id.user != os.Geteuid() || info.Mode()&0o022 != 0)
}

// ShareLike gives this user's own files the group and mode of model, as far as it may.
func ShareLike(model string, paths ...string) {
	info, err := os.Stat(model)
	if err != nil {
		return
	}
	id, known := identityOf(info)
	if !known || os.Geteuid() == root && id.user != root {
		return // Become has seen to it, and root must not follow a link that the owner could swap in
	}
	for _, path := range paths {
		_ = os.Lchown(path, -1, id.group)
		_ = os.Chmod(path, info.Mode().Perm())
	}
}

// ReplaceFile writes a file in one step, and keeps its owner, group and mode. A new file is private.
func ReplaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // keeps a link into a dotfiles folder
	}
	restore, err := Become(path)
	if err != nil {
		return err
	}
	defer restore()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(path); err == nil {
		if id, known := identityOf(old); known {
			// Either fails on a disk that has no owners, and the first for a group that this user is not in.
			_ = draft.Chown(-1, id.group)
			_ = draft.Chmod(old.Mode().Perm())
		}
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

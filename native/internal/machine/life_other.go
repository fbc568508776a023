//go:build !linux && !darwin

package machine

import (
	"errors"
	"io/fs"
	"os"
)

// hold has nothing to add, as Windows does not let an open file be removed.
func hold(*os.File) error { return nil }

// LifeEnded reports whether the process that called [ShowLife] has let go or died. It is false when in doubt.
func LifeEnded(path string) bool {
	err := os.Remove(path)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

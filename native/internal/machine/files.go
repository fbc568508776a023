package machine

import (
	"errors"
	"io/fs"
	"os"
)

// SameFile reports whether two paths name one file, also through links or before it exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Absent reports whether a path is known to lead to no file. A broken link is absent.
func Absent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Present reports whether a name is taken, even by a broken link.
func Present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

//go:build linux || darwin

package machine

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func hold(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }

// LifeEnded reports whether the process that called [ShowLife] has let go or died. It is false when in doubt.
func LifeEnded(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil
}

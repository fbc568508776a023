package machine

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/eta/eta/internal/owner"
)

// ShowLife holds a lock on a new file until stop is called or this process dies. Unlike a process id, the
// lock cannot be reused, and it means the same in every container. Child processes do not inherit it.
func ShowLife(path string) (stop func(), err error) {
	restore, err := owner.Become(path)
	if err != nil {
		return nil, err
	}
	defer restore()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := hold(file); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return func() {
		_ = file.Close()    // nothing was written
		_ = os.Remove(path) // a file that stays is not locked, which says the same
	}, nil
}

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/ncruces/go-sqlite3"
)

// fault is a failure in the user's words. The cause stays reachable for errors.Is.
type fault struct {
	message string
	cause   error
}

func (f fault) Error() string { return f.message }
func (f fault) Unwrap() error { return f.cause }

// explain names the store, what is wrong with it and what to do.
func (s Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fault{fmt.Sprintf("the store %s %s", s.Path, s.diagnose(err)), err}
}

// isRefusal reports a file that this eta will never write to.
func isRefusal(err error) bool {
	var newer newerFormatError
	return errors.As(err, &newer) || errors.Is(err, errForeign) || errors.Is(err, sqlite3.NOTADB) ||
		errors.Is(err, sqlite3.READONLY) || errors.Is(err, sqlite3.CANTOPEN)
}

func (s Store) diagnose(err error) string {
	const elsewhere = "choose another file with --store"
	var newer newerFormatError
	info, statErr := os.Stat(s.Path)
	switch {
	case statErr == nil && info.IsDir():
		return "is a folder; name a file inside it, such as data.db"
	case errors.As(err, &newer):
		return fmt.Sprintf("has format %d, newer than the format %d that this eta knows; upgrade eta, or %s",
			int(newer), formatVersion, elsewhere)
	case errors.Is(err, errForeign):
		return "is not an eta store but another program's SQLite database; " + elsewhere
	case errors.Is(err, sqlite3.NOTADB):
		return "is corrupt or is not a SQLite database; move it aside to start afresh, or " + elsewhere
	case errors.Is(err, sqlite3.CORRUPT):
		return "is corrupt; restore a backup, salvage it with sqlite3's .recover command, or move it aside to start afresh"
	case errors.Is(err, sqlite3.BUSY):
		return fmt.Sprintf("is still locked by another process after %v; let that process finish and try again", s.Wait)
	case errors.Is(err, sqlite3.FULL), errors.Is(err, syscall.ENOSPC):
		return "cannot grow because the disk is full; free some space and try again"
	case errors.Is(err, sqlite3.IOERR_WRITE), errors.Is(err, sqlite3.IOERR_SHMSIZE):
		return "cannot be written, most likely because the disk or a quota is full; free some space, or check the disk"
	case errors.Is(err, sqlite3.READONLY_ROLLBACK):
		return "has a write that was cut short; record or import a run, which rolls that write back"
	case errors.Is(err, sqlite3.READONLY), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "is read-only or closed to this user; make the file and its folder readable and writable, or " + elsewhere
	case errors.Is(err, sqlite3.IOERR_LOCK), errors.Is(err, sqlite3.IOERR_RDLOCK), errors.Is(err, sqlite3.IOERR_SHMLOCK),
		errors.Is(err, sqlite3.IOERR_SHMMAP), errors.Is(err, sqlite3.PROTOCOL):
		return fmt.Sprintf("cannot be locked (%v); keep it on a local disk, or %s", err, elsewhere)
	}
	return fmt.Sprintf("cannot be used (%v); check the path and the disk, or %s", err, elsewhere)
}

// Package guest reads a SQLite database without creating a file beside it. An ordinary read-only
// connection creates -wal and -shm, which the database's owner may then be unable to write.
package guest

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/util/vfsutil"
	"github.com/ncruces/go-sqlite3/vfs"
)

const joining, alone = "eta-guest", "eta-guest-alone"

func init() {
	system := vfs.Find("").(vfs.VFSFilename)
	vfs.Register(joining, joiningVFS{keepingVFS{system}})
	vfs.Register(alone, aloneVFS{keepingVFS{system}})
}

// Read calls use inside one read transaction, which includes what is in the write-ahead log.
func Read(path string, wait time.Duration, use func(*sqlite3.Conn) error) error {
	conn, err := begin(path, joining, wait)
	if err == nil {
		defer conn.Close()
		return use(conn)
	}
	if !errors.Is(err, sqlite3.CANTOPEN) && !errors.Is(err, sqlite3.READONLY_CANTINIT) {
		return err
	}
	return readAlone(path, wait, use)
}

// readAlone is for a database that nobody has open. Its owner can start and write meanwhile. The shared lock
// holds off the checkpoint at closing, but not one that the owner asks for, which spoils the snapshot.
func readAlone(path string, wait time.Duration, use func(*sqlite3.Conn) error) error {
	conn, err := begin(path, alone, wait)
	if err != nil {
		return err
	}
	defer conn.Close()
	pointer, err := conn.FileControl("main", sqlite3.FCNTL_FILE_POINTER)
	if err != nil {
		return err
	}
	file, _ := vfsutil.UnwrapFile[*sharedFile](pointer.(vfs.File))
	err = use(conn)
	if file.changed() {
		return sqlite3.BUSY
	}
	return err
}

func begin(path, system string, wait time.Duration) (*sqlite3.Conn, error) {
	conn, err := sqlite3.Open("file:" + url.PathEscape(path) + "?mode=ro&vfs=" + system)
	if err != nil {
		return nil, err
	}
	// The SELECT takes the snapshot. Android has no usable default folder for temporary files.
	script := "PRAGMA query_only=on; PRAGMA temp_store=memory; BEGIN; SELECT count(*) FROM sqlite_schema"
	if system == alone {
		script = "PRAGMA locking_mode=exclusive;" + script // keeps the log's index in memory
	}
	_, err = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	if err == nil {
		err = conn.BusyTimeout(wait)
	}
	if err == nil {
		err = conn.Exec(script)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// keepingVFS deletes nothing.
type keepingVFS struct{ vfs.VFSFilename }

func (keepingVFS) Delete(string, bool) error { return nil }

func (k keepingVFS) openToRead(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	return k.OpenFilename(name, flags&^(vfs.OPEN_CREATE|vfs.OPEN_READWRITE)|vfs.OPEN_READONLY)
}

// joiningVFS follows SQLite's usual protocol when both of the log's files exist. They stay, because
// SQLite holds a shared lock on the database by the time that it opens the log.
type joiningVFS struct{ keepingVFS }

func (j joiningVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_WAL != 0 && (missing(name.String()) || missing(name.Database()+"-shm")) {
		return nil, flags, sqlite3.CANTOPEN
	}
	return j.openToRead(name, flags)
}

// aloneVFS has no shared index, and takes a missing log for an empty one.
type aloneVFS struct{ keepingVFS }

func (a aloneVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_WAL != 0 && missing(name.String()) {
		return &vfsutil.SliceFile{}, flags, nil
	}
	file, flags, err := a.openToRead(name, flags)
	if err != nil || flags&vfs.OPEN_MAIN_DB == 0 {
		return file, flags, err
	}
	return &sharedFile{File: file, path: name.String()}, flags, nil
}

// sharedFile takes only a shared lock, and notes how the file stood then.
type sharedFile struct {
	vfs.File
	path   string
	locked fs.FileInfo
}

func (f *sharedFile) Lock(level vfs.LockLevel) error {
	if level > vfs.LOCK_SHARED {
		return nil
	}
	err := f.File.Lock(level)
	if err == nil && f.locked == nil {
		f.locked, err = os.Stat(f.path)
	}
	return err
}

func (f *sharedFile) changed() bool {
	now, err := os.Stat(f.path)
	return err != nil || !now.ModTime().Equal(f.locked.ModTime()) || now.Size() != f.locked.Size()
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

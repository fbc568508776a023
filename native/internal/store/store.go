// Package store keeps runs in a SQLite file that hermes-eta can also use (docs/install.md#the-store).
package store

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/guest"
)

// shortLog is in bytes. Every process that opens the store reads the whole log first.
const shortLog = 256 << 10

// Store names a store file. Each call opens its own connection, so calls may run concurrently and
// always see the file that is at Path now.
type Store struct {
	// Path is absolute.
	Path string
	// Wait is how long a call waits for another process's lock.
	Wait time.Duration
	// Hurried leaves a write in a short write-ahead log, where it is as durable and costs fewer syncs.
	// It also leaves a run pending rather than wait to append it.
	Hurried bool
}

// read calls use with one snapshot of the store, unless there is no store yet.
func (s Store) read(use func(*sqlite3.Conn, layout) error) error {
	if s.missing() {
		return nil
	}
	if owner.Shared(s.Path) {
		return s.readAsGuest(use)
	}
	conn, found, err := s.begin(url.Values{"mode": {"ro"}, "modeof": {s.Path}}, beginRead)
	if cannotWriteLog(err) {
		return s.readAsGuest(use)
	}
	if errors.Is(err, sqlite3.IOERR_SHMSIZE) {
		conn, found, err = s.begin(url.Values{"mode": {"rw"}, "modeof": {s.Path}}, beginReadAlone)
	}
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	if found.empty() {
		return nil
	}
	return s.explain(use(conn, found))
}

// readAsGuest makes and writes no file.
func (s Store) readAsGuest(use func(*sqlite3.Conn, layout) error) error {
	return s.explain(guest.Read(s.Path, s.Wait, func(conn *sqlite3.Conn) error {
		found, err := inspect(conn)
		if err != nil || found.empty() {
			return err
		}
		return use(conn, found)
	}))
}

// write runs change in one transaction, after creating the store or bringing its format up to date,
// and after taking in the pending runs.
func (s Store) write(change func(*sqlite3.Conn) error) error {
	restore, err := owner.Become(s.Path)
	if err != nil {
		return err
	}
	defer restore()
	if err := s.create(); err != nil {
		return s.explain(err)
	}
	// modeof gives the write-ahead log the store's permissions.
	conn, found, err := s.begin(url.Values{"mode": {"rw"}, "modeof": {s.Path}}, beginWrite)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close() // rolls back what was not committed
	if owner.Shared(s.Path) {
		owner.ShareLike(s.Path, s.Path+"-wal", s.Path+"-shm")
		s.Hurried = false // so that closing removes them
	}
	if err := migrate(conn, found); err != nil {
		return s.explain(err)
	}
	pendingFiles, err := s.takeIn(conn)
	if err != nil {
		return s.explain(err)
	}
	if err := change(conn); err != nil {
		return s.explain(err)
	}
	if err := updateLaneTable(conn, found); err != nil {
		return s.explain(err)
	}
	if log, err := os.Stat(s.Path + "-wal"); s.Hurried && err == nil && log.Size() < shortLog {
		_, _ = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true) // failing only costs time
	}
	if err := conn.Exec("COMMIT"); err != nil {
		return s.explain(err)
	}
	s.dropPending(pendingFiles...)
	return nil
}

// begin connects and starts a transaction. It retries because SQLite skips its own busy handler
// where waiting could deadlock, as when several processes create one file.
func (s Store) begin(options url.Values, start func(*sqlite3.Conn) (layout, error)) (*sqlite3.Conn, layout, error) {
	wait := s.newBackoff()
	for {
		conn, err := sqlite3.Open(s.uri(options))
		if err != nil {
			return nil, layout{}, err
		}
		var found layout
		err = conn.BusyHandler(wait.pause)
		if err == nil {
			found, err = start(conn)
		}
		if err == nil {
			wait.deadline = time.Now().Add(s.Wait) // without a write-ahead log, the commit waits for readers
			return conn, found, nil
		}
		conn.Close()
		if !isBusy(err) || !wait.pause(context.Background(), 0) {
			return nil, layout{}, err
		}
	}
}

func beginRead(conn *sqlite3.Conn) (layout, error) {
	if err := conn.Exec("BEGIN"); err != nil {
		return layout{}, err
	}
	return inspect(conn)
}

// beginReadAlone is for a disk with no room for the log's shared index. A connection that shuts
// the others out keeps that index in memory.
func beginReadAlone(conn *sqlite3.Conn) (layout, error) {
	_, err := conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	if err := errors.Join(err, conn.Exec("PRAGMA locking_mode=exclusive")); err != nil {
		return layout{}, err
	}
	return beginRead(conn)
}

// beginWrite looks at the file twice: first so that a file it must refuse is never locked or
// changed, then under the write lock, because another process may have migrated it meanwhile.
func beginWrite(conn *sqlite3.Conn) (layout, error) {
	found, err := beginRead(conn)
	if err != nil {
		_, _ = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true) // even closing must not write to it
		return layout{}, err
	}
	// Android has no usable default folder for temporary files.
	setUp := "COMMIT; PRAGMA temp_store=memory; PRAGMA synchronous=full;"
	if found.empty() {
		setUp += "PRAGMA journal_mode=wal;"
	}
	if err := conn.Exec(setUp + "BEGIN IMMEDIATE"); err != nil {
		return layout{}, err
	}
	return inspect(conn)
}

// create makes the file itself, because SQLite would make it readable by everyone. It never opens an
// existing one: closing that would drop locks that an embedding program holds on it.
func (s Store) create() error {
	if !s.missing() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (s Store) uri(options url.Values) string {
	// SQLite does not read "+" as a space.
	query := strings.ReplaceAll(options.Encode(), "+", "%20")
	return "file:" + url.PathEscape(s.Path) + "?" + query
}

// realPath follows links, as SQLite does to place the log.
func (s Store) realPath() string {
	if target, err := filepath.EvalSymlinks(s.Path); err == nil {
		return target
	}
	return s.Path
}

func (s Store) missing() bool { return !exists(s.Path) }

// blank is true when there is nothing to change: no store, and no run that waits for one.
func (s Store) blank() bool { return s.missing() && !s.hasPending() }

// exists is true when in doubt, so that opening the file reports the real fault.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// cannotWriteLog is how a read-only folder fails: even a reader makes or writes the log's files.
func cannotWriteLog(err error) bool {
	return errors.Is(err, sqlite3.READONLY_DIRECTORY) || errors.Is(err, sqlite3.CANTOPEN)
}

package logwatch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/eta/eta/core"
)

// markBytes is how much of each end of what has been read is compared, to notice a file that was written anew.
const markBytes = 4 << 10

// file feeds a log with what has been added to a file, and starts again if the file is another.
type file struct {
	path       string
	newLog     func() (*core.RunLog, error)
	log        *core.RunLog
	info       fs.FileInfo
	offset     int64
	head, tail []byte
	closed     bool // the log has been told that the file is over
}

// poll opens the file each time, so that it never keeps the writer from renaming or removing it.
func (f *file) poll() (changed bool, err error) {
	source, err := os.Open(f.path)
	if err != nil {
		return false, err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	switch {
	case err != nil:
		return false, err
	case info.IsDir():
		return false, errors.New("this is a folder; name the log in it")
	case info.Size() > core.MaxRunFileBytes:
		return false, fmt.Errorf("the log is over the limit of %d MiB", core.MaxRunFileBytes>>20)
	}
	if !f.continues(source, info) {
		changed = true
		if err := f.restart(); err != nil {
			return changed, err
		}
	}
	f.info = info
	if info.Size() == f.offset {
		return changed, nil
	}
	_, err = io.Copy(f, io.NewSectionReader(source, f.offset, info.Size()-f.offset))
	return true, err
}

// continues is true when the file still begins with what has been read.
func (f *file) continues(source *os.File, info fs.FileInfo) bool {
	switch {
	case f.info == nil || !os.SameFile(f.info, info) || info.Size() < f.offset:
		return false
	case info.Size() > f.offset && f.closed:
		return false
	case info.Size() == f.offset && f.offset > 2*markBytes && !info.ModTime().Equal(f.info.ModTime()):
		return false // the change may lie between the marks
	}
	return holds(source, 0, f.head) && holds(source, f.offset-int64(len(f.tail)), f.tail)
}

func holds(source io.ReaderAt, offset int64, want []byte) bool {
	found := make([]byte, len(want))
	_, err := source.ReadAt(found, offset)
	return err == nil && bytes.Equal(found, want)
}

func (f *file) restart() error {
	f.close()
	log, err := f.newLog()
	*f = file{path: f.path, newLog: f.newLog, log: log}
	return err
}

func (f *file) Write(p []byte) (int, error) {
	f.offset += int64(len(p))
	f.head = append(f.head, p[:min(len(p), markBytes-len(f.head))]...)
	f.tail = append(f.tail, p...)
	f.tail = f.tail[max(len(f.tail)-markBytes, 0):]
	return f.log.Write(p)
}

func (f *file) state(now time.Time) core.RunLogState {
	if f.log == nil {
		return core.RunLogState{}
	}
	return f.log.State(now)
}

// close takes a last line that has no line end as it stands.
func (f *file) close() {
	if f.log != nil {
		_ = f.log.Close() // a fault in the file has been reported by Write or is in the state
		f.closed = true
	}
}

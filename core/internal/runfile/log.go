package runfile

import (
	"bytes"
	"io"
	"iter"
	"time"

	"github.com/eta/eta/core/internal/runfile/syntax"
)

// Log reads a file of runs while it is being written. It runs the readers of [Read] as a coroutine
// that pauses when the bytes run out, so each byte is read once and half a record simply waits.
type Log struct {
	collector *collector
	resume    func() (struct{}, bool)
	stop      func()
	unread    []byte
	head      []byte // all that was written, until the format is known
	err       error
}

// NewLog starts reading. With replay, what happens after now is not known yet. Close releases the log.
func NewLog(options Options, now time.Time, zone *time.Location, replay bool) (*Log, error) {
	c, err := newCollector(options, now, zone)
	if err != nil {
		return nil, err
	}
	c.following = true
	c.replay = replay
	log := &Log{collector: c}
	log.resume, log.stop = iter.Pull(func(pause func(struct{}) bool) {
		log.err = readRecords(syntax.Decoded(&pausingReader{log: log, pause: pause}), c)
	})
	return log, nil
}

type pausingReader struct {
	log    *Log
	pause  func(struct{}) bool
	closed bool
}

func (r *pausingReader) Read(p []byte) (int, error) {
	for len(r.log.unread) == 0 {
		r.closed = r.closed || !r.pause(struct{}{})
		if r.closed {
			return 0, io.EOF
		}
	}
	n := copy(p, r.log.unread)
	r.log.unread = r.log.unread[n:]
	return n, nil
}

// Write reads the next bytes of the file. After an error the log reads no more.
func (l *Log) Write(p []byte) (int, error) {
	l.unread = p
	l.resume()
	l.unread = nil
	if l.recognised() {
		l.head = nil
	} else if len(l.head) < syntax.MaxRowBytes {
		l.head = append(l.head, p...)
	}
	return len(p), l.err
}

func (l *Log) recognised() bool { return l.collector.result.Format != "" }

// Close says that the file is over. A last record that was cut off is left out.
func (l *Log) Close() error {
	earlier := l.err
	l.collector.closing = true
	l.stop()
	if earlier == nil && (l.recognised() || len(bytes.TrimSpace(l.head)) == 0) {
		l.err = nil
	}
	return l.err
}

// State gives the records so far.
func (l *Log) State(now time.Time) LogState {
	if !l.recognised() {
		return LogState{Doubt: l.headerDoubt(now)}
	}
	state := l.collector.state(now)
	if g := l.collector.goTests; g != nil && g.tests != nil {
		state.Tests = new(g.tests.collector.state(now))
	}
	return state
}

// headerDoubt is nil until a whole line has been written.
func (l *Log) headerDoubt(now time.Time) error {
	lines := l.head[:bytes.LastIndexAny(l.head, "\r\n")+1]
	if len(bytes.Trim(lines, " \t\r\n\x00\xef\xbb\xbf\xff\xfe")) == 0 {
		return nil
	}
	_, err := Read(bytes.NewReader(lines), l.collector.options, now, l.collector.zone)
	return err
}

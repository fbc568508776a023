package logwatch

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/eta/eta/core"
)

// liveAfter is how long a pipe must have kept eta waiting to count as work under way, and not as a copy of a file.
const liveAfter = time.Second

// stream feeds a log from a pipe as fast as it comes, so that the writer is never held up.
type stream struct {
	// ended is closed at the end of the input.
	ended chan struct{}

	mutex   sync.Mutex
	log     *core.RunLog
	changed bool
	waited  time.Duration
	err     error
}

func newStream(log *core.RunLog, open func() (io.ReadCloser, error)) *stream {
	s := &stream{log: log, ended: make(chan struct{}), changed: true}
	go func() {
		err := s.copy(open)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.err = cmp.Or(err, s.log.Close())
		s.changed = true
		close(s.ended)
	}()
	return s
}

func (s *stream) copy(open func() (io.ReadCloser, error)) error {
	source, err := open()
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	buffer := make([]byte, 64<<10)
	for begun := false; ; begun = true {
		asked := time.Now()
		n, readErr := source.Read(buffer)
		var waited time.Duration
		if begun {
			waited = time.Since(asked)
		}
		if err := s.add(buffer[:n], waited); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

func (s *stream) add(p []byte, waited time.Duration) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.changed = true
	s.waited += waited
	_, err := s.log.Write(p)
	return err
}

func (s *stream) poll() (changed bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed, s.changed = s.changed, false
	return changed, s.err
}

func (s *stream) state(now time.Time) core.RunLogState {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.log.State(now)
}

func (s *stream) isOver() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *stream) wasLive() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.waited >= liveAfter
}

func (s *stream) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_ = s.log.Close() // nothing more is asked of it
}

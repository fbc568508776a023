package runfile

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/eta/eta/hostabi"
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

// LogState is what a [Log] has shown so far.
type LogState struct {
	// Result has every record, as an import would, but each with a batch.
	Result
	// Finished is Runs without the attempts that were tried again and the results that were reused.
	Finished hostabi.Runs
	// PassedOver are the items that are over and took no time: skipped, cancelled, cached or not built.
	PassedOver []PassedOver
	// Later is true when a replay left out records from after its moment.
	Later bool
	// Unended is true when the last line has every cell but no line end. Close reads it.
	Unended bool
	// Doubt says why the records so far cannot be read. More of them may settle it.
	Doubt error
}

// PassedOver is an item that counts toward a batch's total and says nothing about how long work takes.
type PassedOver struct {
	Item, Batch string
	Failed      bool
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
		log.err = readRecords(decoded(&pausingReader{log: log, pause: pause}), c)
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
	} else if len(l.head) < maxRowBytes {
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
	c := *l.collector
	c.now = hostabi.InstantOf(now)
	c.result.Runs = slices.Clone(c.result.Runs)
	c.result.Running = slices.Clone(c.result.Running)
	c.result.Skipped = slices.Clone(c.result.Skipped)
	c.result.Notes = slices.Clone(c.result.Notes)
	c.origins = slices.Clone(c.origins)
	c.passedOver = slices.Clone(c.passedOver)
	if !l.recognised() {
		return LogState{Doubt: l.headerDoubt(now)}
	}
	result, doubt := c.finish()
	if doubt != nil {
		return LogState{Doubt: doubt}
	}
	state := LogState{Result: result, Later: c.later, Unended: c.table != nil && !c.closing && c.table.holdsWholeRow()}
	state.Finished = c.lastAttempts()
	state.PassedOver = c.passedOver
	state.Running = c.stillUnfinished()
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

// lastAttempts keeps one run of each job, where the format tells jobs apart.
func (c *collector) lastAttempts() hostabi.Runs {
	runs := make(hostabi.Runs, 0, len(c.result.Runs))
	places := map[[2]string]int{}
	for i, run := range c.result.Runs {
		from := c.origins[i]
		job := [2]string{run.Batch, from.job}
		earlier, seen := places[job]
		switch {
		case from.reused:
			c.passedOver = append(c.passedOver, PassedOver{Item: run.Item, Batch: run.Batch})
		case seen && (!runs[earlier].Success || runs[earlier] == run):
			runs[earlier] = run
		case from.job != "":
			places[job] = len(runs)
			fallthrough
		default:
			runs = append(runs, run)
		}
	}
	return runs
}

// stillUnfinished leaves out a record that a later one of the same item replaced.
func (c *collector) stillUnfinished() []Unfinished {
	if len(c.result.Running) == 0 || c.goTests != nil {
		return c.result.Running
	}
	type work struct {
		lane, batch, item string
		start             hostabi.Instant // where there is no name to go by
	}
	identify := func(lane, batch, item string, start hostabi.Instant) work {
		if item != "" {
			start = 0
		}
		return work{lane, batch, item, start}
	}
	ended := map[work]hostabi.Instant{}
	for _, run := range c.result.Runs {
		key := identify(run.Lane, run.Batch, run.Item, run.StartedAt)
		ended[key] = max(ended[key], run.StartedAt+hostabi.Instant(run.DurationSeconds))
	}
	var left []Unfinished
	waiting := map[work]int{}
	for _, run := range c.result.Running {
		key := identify(run.Lane, run.Batch, run.Item, run.StartedAt)
		place, waited := waiting[key]
		switch {
		case ended[key] > 0 && ended[key] >= run.StartedAt || c.replay && run.StartedAt > c.now:
		case waited && !run.Queued:
			left[place] = run
			delete(waiting, key)
		default:
			if run.Queued && run.Item != "" {
				waiting[key] = len(left)
			}
			left = append(left, run)
		}
	}
	return left
}

// passOver notes a record that is over without having been timed.
func (c *collector) passOver(e entry) {
	if !c.following || e.verdict == jobStep || e.verdict == noStart && e.item == "" || c.replayHides(e.start) {
		return
	}
	c.passedOver = append(c.passedOver, PassedOver{Item: e.item, Batch: cmp.Or(e.batch, c.logBatch), Failed: e.verdict == notBuilt})
}

// replayHides is true of a time after the moment that is being replayed.
func (c *collector) replayHides(text string) bool {
	if !c.replay || text == "" {
		return false
	}
	at, err := c.instant(entry{layout: &layout{column: [roleCount]int{start: -1}}}, start, text)
	hidden := err == nil && at > c.now
	c.later = c.later || hidden
	return hidden
}

// Package logwatch follows a batch through its growing log.
package logwatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// A forecast is followed by a rest of so many times its cost, which bounds the share of a core at any size.
const (
	restWhileGrowing = 4
	restWhileQuiet   = 100
	shortestQuiet    = 2 * time.Second
)

// A writer that is started just before eta may take this long to empty its last batch's log.
const restartWait, restartPoll = 2 * time.Second, 100 * time.Millisecond

// Options say which log to follow and what is known of its batch.
type Options struct {
	// Path is "-" for standard input.
	Path    string
	Reading core.RunFileOptions
	Total   int
	Items   []core.Item
	// EarlierLogs, if there are any, take the place of the store's history.
	EarlierLogs []string
	Args        core.EstimateArgs
	// Replay hides what happens after the host's now.
	Replay bool
	// Once says that nobody will look again, so a missing or unreadable log is an error and not something to wait for.
	Once bool
}

type source interface {
	poll() (changed bool, err error)
	state(now time.Time) core.RunLogState
	close()
}

// Watcher follows one log.
type Watcher struct {
	Options
	host   *native.Host
	source source
	pipe   *stream // the source, if it is not a file
	// stored is nil when the user chose a lane or gave the earlier logs.
	stored *storedLanes
	past   past
	// pastTests is the history for a log of go test whose items are tests.
	pastTests past
	clock     func() time.Time

	status   follow.Status
	stale    bool // the log has changed since the forecast
	drained  bool // the forecast has seen all of a pipe
	forecast time.Time
	cost     time.Duration
}

// Open reports a history that cannot be read. The log need not exist yet.
func Open(host *native.Host, options Options) (*Watcher, error) {
	w := &Watcher{Options: options, host: host, clock: time.Now, stale: true}
	w.Reading = readingOf(w.Path, w.Reading)
	if err := w.readPast(options.Reading); err != nil {
		return nil, err
	}
	newLog := func() (*core.RunLog, error) { return w.newLog(w.Reading) }
	if !isPipe(w.Path) {
		w.source = &file{path: w.Path, newLog: newLog}
		return w, nil
	}
	log, err := newLog()
	if err != nil {
		return nil, err
	}
	w.pipe = newStream(log, func() (io.ReadCloser, error) { return open(w.Path) })
	w.source = w.pipe
	return w, nil
}

// Close releases the log.
func (w *Watcher) Close() { w.source.close() }

// readingOf names the default lane as an import does.
func readingOf(path string, options core.RunFileOptions) core.RunFileOptions {
	if path != "-" {
		options.DefaultLane = cmp.Or(options.DefaultLane, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	}
	return options
}

func (w *Watcher) newLog(options core.RunFileOptions) (*core.RunLog, error) {
	return core.NewRunLog(w.host, core.Request[core.RunFileOptions]{Args: options}, w.Replay)
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func (w *Watcher) now() time.Time {
	now, _ := w.host.Now() // the system clock cannot fail
	return now
}

func (w *Watcher) readPast(reading core.RunFileOptions) (err error) {
	var until hostabi.Instant
	if w.Replay {
		until = hostabi.InstantOf(w.now())
	}
	switch {
	case len(w.EarlierLogs) > 0:
		return w.readEarlierLogs(reading)
	case reading.Lane == "":
		w.stored, err = listStoredLanes(w.host, until)
		return err
	}
	history, err := w.host.Runs(hostabi.RunsQuery{Lane: reading.Lane, Newest: mostPastRuns, Until: until})
	w.setPast(history.Runs)
	return err
}

func (w *Watcher) setPast(stored hostabi.Runs) {
	now := hostabi.InstantOf(w.now())
	later := func(run hostabi.Run) bool {
		return w.Replay && endOf(run) > now
	}
	runs, tests := splitGoTests(slices.DeleteFunc(stored, later))
	w.past = past{}
	w.past.add(runs, false)
	w.pastTests = past{}
	w.pastTests.add(tests, false)
}

func (w *Watcher) readEarlierLogs(reading core.RunFileOptions) error {
	for _, path := range w.EarlierLogs {
		state, err := w.readWhole(path, readingOf(path, reading))
		if err != nil {
			return fmt.Errorf("--runs %s: %w", nameOf(path), err)
		}
		w.past.dropBatchesOf(state.Finished)
		w.past.add(state.Finished, !isStoreCopy(state))
		if state.Tests != nil {
			w.pastTests.add(state.Tests.Finished, true)
		}
	}
	return nil
}

// isStoreCopy is true of an export of many batches, which may be of any work.
func isStoreCopy(state core.RunLogState) bool {
	return state.Format == "eta export" && slices.ContainsFunc(state.Runs, func(run hostabi.Run) bool { return run.Batch != state.Batch })
}

func (w *Watcher) readWhole(path string, reading core.RunFileOptions) (core.RunLogState, error) {
	source, err := open(path)
	if err != nil {
		return core.RunLogState{}, withoutPath(err)
	}
	defer func() { _ = source.Close() }()
	log, err := w.newLog(reading)
	if err != nil {
		return core.RunLogState{}, err
	}
	_, err = io.Copy(log, source)
	err = cmp.Or(err, log.Close())
	state := log.State(w.now())
	return state, cmp.Or(err, state.Doubt)
}

func withoutPath(err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Err
	}
	return err
}

// AwaitCopy waits a moment for a pipe to end, and says whether it has. Then there is nothing to follow.
func (w *Watcher) AwaitCopy() bool {
	if w.pipe == nil {
		return false
	}
	select {
	case <-w.pipe.ended:
	case <-time.After(liveAfter / 4):
	}
	w.Once = w.Once || w.pipe.isOver()
	return w.pipe.isOver()
}

// Look is a [follow.Work]. With Once it reads a pipe to its end, because leaving would kill the writer.
func (w *Watcher) Look(ctx context.Context) (follow.Status, error) {
	isFirst := w.forecast.IsZero()
	for {
		status, err := w.look()
		if isFirst && status.Ended && err == nil && !w.Once && w.awaitRestart() {
			status, err = w.look()
		}
		if err != nil {
			return status, fmt.Errorf("%s: %w", nameOf(w.Path), withoutPath(err))
		}
		if !w.Once || w.pipe == nil || status.Ended || w.drained {
			return status, nil
		}
		select {
		case <-ctx.Done():
			return status, ctx.Err()
		case <-w.pipe.ended:
		case <-time.After(liveAfter / 2):
		}
	}
}

// awaitRestart reports whether a file that was whole at the first look is begun again, so that it held an earlier batch.
func (w *Watcher) awaitRestart() bool {
	if w.pipe != nil {
		return false
	}
	for began := time.Now(); time.Since(began) < restartWait; time.Sleep(restartPoll) {
		changed, err := w.source.poll()
		if changed || err != nil {
			w.stale = true
			w.cost = 0
			return true
		}
	}
	return false
}

func (w *Watcher) look() (follow.Status, error) {
	inputOver := w.pipe != nil && w.pipe.isOver()
	changed, err := w.source.poll()
	missing := errors.Is(err, fs.ErrNotExist) && !w.Once && w.pipe == nil
	if err != nil && !missing {
		return w.status, err
	}
	w.stale = w.stale || changed
	if w.isDue() || inputOver && !w.drained {
		began := w.clock()
		w.drained = inputOver
		w.status, err = w.assess()
		if err != nil {
			return w.status, err
		}
		w.stale = false
		w.forecast = w.clock()
		w.cost = w.forecast.Sub(began)
	}
	status := w.status
	if missing {
		status.Notes = append([]string{"Waiting for " + w.Path + " to appear."}, status.Notes...)
	}
	return status, nil
}

func (w *Watcher) isDue() bool {
	rested := w.clock().Sub(w.forecast)
	if w.stale {
		return rested >= restWhileGrowing*w.cost
	}
	return !w.status.Ended && rested >= max(restWhileQuiet*w.cost, shortestQuiet)
}

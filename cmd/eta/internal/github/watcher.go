package github

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	shortestPause = 5 * time.Second
	longestPause  = time.Minute
	// blindPause applies when nothing says how far off the end is.
	blindPause = 15 * time.Second
	// pausePerRun keeps any number of runs to about half of the 5,000 requests that a login has in an hour.
	pausePerRun = 2 * time.Second
)

// Options are what the user typed. Each may be empty.
type Options struct {
	// Run is an id or a URL, and Repository is [HOST/]OWNER/REPO.
	Run, Repository string
	// Deadline is an instant.
	Deadline string
}

// Watcher follows one run, or those of the current branch.
type Watcher struct {
	host          *native.Host
	client        client
	run, deadline string
	// clock times the polls. The host's clock, which times the forecasts, may be stopped.
	clock func() time.Time

	histories  map[string]hostabi.Runs // by lane
	ended      map[string]attempt      // by batch
	storeFault error

	status   follow.Status
	fault    error
	pause    time.Duration
	nextPoll time.Time
}

// NewWatcher checks the options, and calls nothing yet.
func NewWatcher(host *native.Host, options Options) (*Watcher, error) {
	at, err := parseAddress(options.Run, options.Repository)
	if err != nil {
		return nil, err
	}
	return &Watcher{
		host: host, client: client{host: at.host, repository: at.repository}, run: at.run, deadline: options.Deadline,
		clock: time.Now, histories: map[string]hostabi.Runs{}, ended: map[string]attempt{},
	}, nil
}

// Status is a [follow.Work]. It asks GitHub only when a poll is due.
func (w *Watcher) Status(ctx context.Context) (follow.Status, error) {
	if !w.clock().Before(w.nextPoll) {
		if err := w.pollAndSchedule(ctx); err != nil {
			return follow.Status{}, err
		}
	}
	status := w.status
	if w.fault != nil {
		status.Notes = slices.Concat([]string{"Not up to date, and still trying: " + w.fault.Error() + "."}, status.Notes)
	}
	if w.storeFault != nil {
		status.Notes = slices.Concat(status.Notes, []string{"The jobs could not be stored: " + w.storeFault.Error()})
	}
	return status, nil
}

// pollAndSchedule rides out a passing fault once there is something to show.
func (w *Watcher) pollAndSchedule(ctx context.Context) error {
	status, unfinished, err := w.poll(ctx)
	passing, mayPass := errors.AsType[*passingError](err)
	switch {
	case err == nil:
		w.status = status
		w.pause = pauseAfter(status, unfinished)
	case ctx.Err() != nil: // the fault is only that git or gh was stopped
		return errors.New("interrupted")
	case mayPass && !w.nextPoll.IsZero():
		w.pause = max(min(2*w.pause, longestPause), passing.retryAfter)
	default:
		return err
	}
	w.fault = err
	w.nextPoll = w.clock().Add(w.pause)
	return nil
}

// pauseAfter waits a quarter of the time before an early finish.
func pauseAfter(status follow.Status, unfinished int) time.Duration {
	pause := blindPause
	if quantiles := status.Answer.QuantileSeconds; quantiles != nil {
		pause = min(time.Duration(quantiles.P10/4*float64(time.Second)), longestPause)
	} else if status.Answer.Progress == nil || status.Answer.Progress.Share == 1 {
		pause = shortestPause // the run is about to appear, or to be closed
	}
	return max(pause, shortestPause, time.Duration(unfinished)*pausePerRun)
}

func (w *Watcher) poll(ctx context.Context) (status follow.Status, unfinished int, err error) {
	chosen, err := w.choose(ctx)
	if err != nil {
		return status, 0, err
	}
	attempts := make([]attempt, len(chosen.runs))
	for i, run := range chosen.runs {
		attempts[i], err = w.fetch(ctx, run)
		if err != nil {
			return status, 0, err
		}
	}

	// All forecasts count from one moment, so that they can be combined.
	now, err := core.LocalNow(w.host, core.Context{})
	if err != nil {
		return status, 0, err
	}
	for i, a := range attempts {
		if a.over() {
			continue
		}
		unfinished++
		attempts[i].answer, err = w.forecast(a, w.histories[a.lane()], now)
		if err != nil {
			return status, 0, err
		}
	}
	status, err = w.summarize(attempts, now)
	status.Title = chosen.title
	status.Notes = append(status.Notes, chosen.notes...)
	return status, unfinished, err
}

// fetch gets a run's jobs, and while it goes its workflow's history. A run is stored only once it is over,
// so that a stored batch is always whole.
func (w *Watcher) fetch(ctx context.Context, of run) (attempt, error) {
	known, ok := w.ended[of.batch()]
	if ok && of.over() {
		return known, nil
	}
	if !of.over() {
		if _, err := w.history(ctx, of); err != nil {
			return attempt{}, err
		}
	}
	jobs, err := w.client.jobs(ctx, of)
	if err != nil {
		return attempt{}, err
	}
	fetched := attempt{run: of, jobs: jobs}
	if of.showsWholeWorkflow() {
		file, err := w.read(of, jobs)
		if err != nil {
			return attempt{}, err
		}
		w.store(file.Runs)
	}
	if of.over() {
		w.ended[of.batch()] = fetched
	}
	return fetched, nil
}

package logwatch

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

const (
	statusDone = "done"
	// lineRest is how long a file must be still before its last line is taken without a line end.
	lineRest = time.Second
)

// assess forecasts from the log as it stands, and stores a batch that has ended.
func (w *Watcher) assess() (follow.Status, error) {
	now := w.now()
	state := w.source.state(now)
	if err := w.widenPast(state); err != nil {
		return follow.Status{}, err
	}
	b := w.batchOf(state)
	if b.state.Doubt != nil && (w.Once || w.drained) {
		return follow.Status{}, b.state.Doubt
	}
	if w.drained && b.state.Format == "" {
		return follow.Status{}, errors.New("it ended with nothing in it; pipe in a log, such as that of go test -json")
	}
	answer, err := w.estimate(b, now)
	if err != nil {
		return follow.Status{}, err
	}
	if b.state.Unended && answer.Progress.Total-answer.Progress.Done == 1 && w.takeLastLine() {
		return w.assess()
	}
	status := follow.Status{Title: w.title(b), Answer: answer}
	whole := w.isWhole(b, answer, now)
	cutShort := !whole && w.drained && (w.pipe.wasLive() || !w.Once)
	status.Ended = whole || cutShort
	if whole && (answer.Status != statusDone || !b.isKnown()) {
		b.Total, b.Items, b.stated = len(b.Finished), nil, true
		b.complete = true
		status.Answer, err = w.estimate(b, now)
		if err != nil {
			return status, err
		}
	}
	status.Failed = cutShort || whole && status.Answer.Progress.Failed > 0
	status.Notes = w.notes(b, status)
	switch {
	case whole:
		status.Notes = append(status.Notes, w.store(b)...)
	case cutShort:
		status.Notes = append(status.Notes, "The input ended before the batch did, so nothing was stored.")
	}
	return status, nil
}

func (w *Watcher) estimate(b batch, now time.Time) (core.Answer, error) {
	request := core.BatchRequest(b.BatchLog, w.Args, now)
	if b.complete {
		request.Args.RemainingItems = new(0)
		request.Args.Items = nil
	}
	answer, err := core.Estimate(w.host, request)
	if err != nil {
		return answer, err
	}
	b.countPassedOver(answer.Progress)
	return answer, nil
}

// isWhole is true when the log holds all of the batch.
func (w *Watcher) isWhole(b batch, answer core.Answer, now time.Time) bool {
	nothingLeft := b.isKnown() && answer.Status == statusDone
	switch {
	case b.inPackage && w.pipe != nil && !w.drained: // go test has more to write
		return false
	case b.stated:
		return b.complete || nothingLeft
	case len(b.Unfinished) > 0 || b.state.Later || b.done() == 0:
		return false
	case w.pipe == nil:
		return nothingLeft && !now.Before(b.restsAt())
	}
	// A pipe is whole only once it closes, and not even then if it copies a file whose work may go on.
	return w.drained && (w.pipe.wasLive() || nothingLeft || !b.isKnown())
}

// takeLastLine reads a line that would end the batch and lacks only its line end, if the writer has stopped.
func (w *Watcher) takeLastLine() bool {
	log, isFile := w.source.(*file)
	if !isFile {
		return false
	}
	time.Sleep(min(lineRest-time.Since(log.info.ModTime()), lineRest))
	changed, err := log.poll()
	if err == nil && !changed {
		log.close()
	}
	return err == nil
}

func (w *Watcher) title(b batch) string {
	if w.Reading.Lane != "" || w.Path == "-" && b.Lane != "default" {
		return b.Lane
	}
	return filepath.Base(nameOf(w.Path))
}

func (w *Watcher) notes(b batch, status follow.Status) (notes []string) {
	add := func(applies bool, format string, values ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, values...))
		}
	}
	going := !status.Ended
	add(b.state.Doubt != nil, "Cannot read it yet: %s.", withFlags(b.state.Doubt))
	add(going && !b.isKnown(), "To say what is left, add --total N, --items NAMES or --runs EARLIER.")
	add(going && !b.isKnown() && b.rate() != "", "So far %s.", b.rate())
	add(going && b.isKnown() && !b.stated && status.Answer.Status == statusDone,
		"Earlier batches had no more. Waiting in case this one does.")
	add(going && b.strayList, "No finished item is in --items, so all of the list is taken to be left.")
	add(going && b.state.Unended && w.Once, "The last line has no line end, so it is not counted yet.")
	add(w.Total > 0 && b.done() > w.Total, "The log has %s, more than --total.", core.FormatPlural(b.done(), "item"))
	add(len(b.state.PassedOver) > 0, "Done without running (cached, skipped or the like): %s.", core.FormatCount(len(b.state.PassedOver)))
	for _, skip := range b.state.Skipped {
		misreadCodes := []string{"future", "negative_duration", "late_end", "impossible_time", "no_outcome", "unreadable"}
		misread := slices.Contains(misreadCodes, skip.Code)
		add(misread, "Skipped %s (first at %s): %s.", core.FormatCount(skip.Count), skip.First, skip.Reason)
	}
	return notes
}

// flagFor names an option for reading the log.
func flagFor(argument string) string { return "--" + strings.ReplaceAll(argument, "_", "-") }

func withFlags(err error) string {
	if refusal, ok := errors.AsType[*core.Error](err); ok {
		return refusal.Reword(flagFor)
	}
	return fmt.Sprint(err)
}

// rate is how fast items have ended, or empty before that shows.
func (b *batch) rate() string {
	if len(b.Finished) == 0 {
		return ""
	}
	first, last := b.Finished[0].StartedAt, b.Finished[0].StartedAt
	for _, run := range b.Finished {
		first = min(first, run.StartedAt)
		last = max(last, endOf(run))
	}
	if last <= first {
		return ""
	}
	perMinute := float64(len(b.Finished)) / float64(last-first) * 60
	if perMinute < 1 {
		return fmt.Sprintf("%.1f an hour", perMinute*60)
	}
	return fmt.Sprintf("%.1f a minute", perMinute)
}

// store does not fail the command, because the answer holds and the log can still be imported.
func (w *Watcher) store(b batch) (notes []string) {
	runs := b.ownRuns()
	if len(runs) == 0 {
		return nil
	}
	report, err := w.host.Import([]hostabi.Runs{runs}, nil)
	switch {
	case err != nil:
		return []string{"The batch was not stored: " + err.Error()}
	case report.Added == 0:
		return nil
	}
	return []string{fmt.Sprintf("Stored %s for next time.", core.FormatPlural(report.Added, "run"))}
}

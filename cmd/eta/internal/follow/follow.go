// Package follow shows a batch until it ends, and says when it looks late.
package follow

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

const lookEvery = 500 * time.Millisecond

// Status is how some work stands.
type Status struct {
	Title string
	// Answer has Progress. The view counts down from its AsOf, so it need not be fresh.
	Answer        core.Answer
	Ended, Failed bool
	// Notes are passing faults and remarks, shown under the view.
	Notes []string
}

// Work is asked twice a second, and decides for itself when to read or forecast again. An error ends the following.
type Work func(ctx context.Context) (Status, error)

// Follower follows one piece of work.
type Follower struct {
	Work Work
	// Now is in the zone that times are written in.
	Now func() time.Time
	// Deadline is zero for none.
	Deadline time.Time
	Notifier *notify.Notifier
	// Screen is the terminal for the view. With none, nothing is shown.
	Screen *term.Screen
}

// View is a status as it is shown now.
func (f Follower) View(status Status) term.Batch {
	return term.Batch{
		Title: status.Title, Answer: status.Answer, Notes: status.Notes,
		Ended: status.Ended, Failed: status.Failed,
		Now: f.Now(), Deadline: f.Deadline,
	}
}

// UntilEnd returns the last status when the work ends or the user leaves.
func (f Follower) UntilEnd(ctx context.Context) (Status, error) {
	ctx, leave := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer leave()
	// The first look comes before the page, so that its progress and its faults stay on the terminal.
	status, err := f.Work(ctx)
	if err != nil || status.Ended {
		return status, err
	}
	var page *term.Page
	if f.Screen != nil {
		page = term.OpenPage(f.Screen)
		defer page.Close()
		go leaveOnQuit(ctx, page, leave)
	}
	monitor := monitor{deadline: f.Deadline}
	for !status.Ended {
		view := f.View(status)
		if warning, item := monitor.check(view); warning != "" {
			facts := factsOf(warning, view)
			facts.Item = item
			f.Notifier.Late(facts)
		}
		if page != nil {
			if err := page.Draw(func(screen *term.Screen) { screen.Batch(view) }); err != nil {
				return status, err
			}
		}
		next, err := f.nextLook(ctx)
		if ctx.Err() != nil {
			return status, nil
		}
		if err != nil {
			return status, err
		}
		status = next
	}
	return status, nil
}

func (f Follower) nextLook(ctx context.Context) (Status, error) {
	select {
	case <-ctx.Done():
		return Status{}, ctx.Err()
	case <-time.After(lookEvery):
		return f.Work(ctx)
	}
}

func leaveOnQuit(ctx context.Context, page *term.Page, leave func()) {
	select {
	case <-page.Quit:
		leave()
	case <-ctx.Done():
	}
}

// Finish tells the user's command of the end. Leaving before the end is no event.
func (f Follower) Finish(status Status) {
	switch {
	case !status.Ended:
		f.Notifier.Wait()
	case status.Failed:
		f.Notifier.Ended(factsOf(notify.Failed, f.View(status)))
	default:
		f.Notifier.Ended(factsOf(notify.Done, f.View(status)))
	}
}

func factsOf(event notify.Event, view term.Batch) notify.Facts {
	progress := view.Progress()
	facts := notify.Facts{
		Event: event, Name: view.Title, Now: view.Now, Elapsed: view.Elapsed(), Deadline: view.Deadline,
		Done: progress.Done, Failed: progress.Failed, Total: progress.Total,
	}
	if !view.Ended {
		facts.LikelyAt, facts.WorstAt = view.Range()
		facts.Chance = view.Chance()
	}
	return facts
}

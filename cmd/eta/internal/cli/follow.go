package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func withWalkAwayFlags(flags []cli.Flag) []cli.Flag {
	return append(flags,
		&cli.StringFlag{Name: "by", Aliases: []string{"deadline"},
			Usage: "show the chance of being done by this `TIME`, such as 17:00 or 2h"},
		&cli.StringFlag{
			Name:  "notify",
			Usage: "run this `COMMAND` at the end, and once when the work first looks late or stuck; $ETA_MESSAGE says which",
		},
	)
}

// deadlineAt fixes --by to an instant, in the answers' zone. It is zero without the flag.
func deadlineAt(c *cli.Context, host hostabi.Host) (time.Time, error) {
	if !c.IsSet("by") {
		return time.Time{}, nil
	}
	now, err := core.LocalNow(host, core.Context{})
	if err != nil {
		return time.Time{}, err
	}
	return core.ParseDeadline(c.String("by"), now)
}

// deadline is --by as an estimate's argument, or empty. The flag keeps that instant, so "2h" counts from the first call.
func (in invocation) deadline() (string, error) {
	at, err := deadlineAt(in.Context, in.host)
	if err != nil || at.IsZero() {
		return "", err
	}
	text := at.Format(time.RFC3339)
	return text, in.Set("by", text)
}

// follow shows work on a terminal until it ends or the user leaves. Into a pipe it prints once: now, or
// with --notify at the end.
func (in invocation) follow(work follow.Work) (follow.Status, error) {
	follower, err := in.follower(work)
	if err != nil {
		return follow.Status{}, err
	}
	look := work
	if in.keepsFollowing() {
		look = follower.UntilEnd
	}
	status, err := look(in.Context.Context)
	in.host.HideBatch()
	if err != nil {
		follower.Notifier.Wait()
		return status, err
	}
	err = in.show(status.Answer, func() { in.out.Batch(follower.View(status)) })
	_ = in.out.Flush() // Main flushes again, and reports a fault
	follower.Finish(status)
	return status, err
}

// shownInLists also gives followed work a row in eta watch and the dashboard, until [native.Host.HideBatch].
func (in invocation) shownInLists(work follow.Work) follow.Work {
	if !in.keepsFollowing() {
		return work
	}
	return func(ctx context.Context) (follow.Status, error) {
		status, err := work(ctx)
		if err == nil && !status.Ended {
			_ = in.host.ShowBatch(status.Title, status.Answer) // the view here does not depend on it
		}
		return status, err
	}
}

func (in invocation) hasView() bool { return in.out.Terminal && !in.Bool("json") }

func (in invocation) keepsFollowing() bool { return in.hasView() || in.String("notify") != "" }

func (in invocation) follower(work follow.Work) (follow.Follower, error) {
	started, err := core.LocalNow(in.host, core.Context{})
	if err != nil {
		return follow.Follower{}, err
	}
	deadline, err := deadlineAt(in.Context, in.host)
	if err != nil {
		return follow.Follower{}, err
	}
	follower := follow.Follower{Work: work, Deadline: deadline, Notifier: notify.New(in.String("notify"), in.errOut)}
	follower.Now = func() time.Time {
		now, _ := in.host.Now() // the system clock cannot fail
		return now.In(started.Location())
	}
	if in.hasView() {
		follower.Screen = in.out
	}
	return follower, nil
}

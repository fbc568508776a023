package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	watchEvery = 500 * time.Millisecond
	// lineStoreWait is short because a prompt waits for the line.
	lineStoreWait = 50 * time.Millisecond
)

func watchCommand() *cli.Command {
	return &cli.Command{
		Name: "watch", Usage: "Show what is running as it counts down, or follow a batch through its log",
		ArgsUsage: "[FILE (- for standard input)]",
		Description: `With no file it lists sessions, subagents, commands, kanban tasks and cron jobs.
A file is a GNU parallel joblog, a Nextflow trace, go test -json, or any table or JSON that import reads.
Press q to leave. Into a pipe or a file, or with --json, it prints once.

Examples:
  eta watch jobs.log --total 200
  eta watch trace.txt --runs last-week.txt --by 17:00
  go test -json ./... | eta watch -
  eta watch --batch $id --notify 'notify-send "$ETA_MESSAGE"'`,
		Flags: withLogFlags([]cli.Flag{
			&cli.BoolFlag{Name: "line", Usage: "print one plain line for tmux or a prompt, or nothing when idle"},
			&cli.StringFlag{Name: "batch", Usage: "in place of a file, follow the runs of eta run or eta live that share this `ID`"},
		}),
		Action: func(c *cli.Context) error {
			if c.Bool("line") {
				return watchLine(c)
			}
			return action(watch)(c)
		},
	}
}

// watchLine keeps quiet about faults in eta's files, which would be repeated at every prompt. Doctor names them.
func watchLine(c *cli.Context) error {
	in := invocation{Context: c, out: c.App.Writer.(*term.Screen)}
	if c.NArg() > 0 || c.IsSet("batch") {
		return errors.New("--line sums up all that is running, so it takes no file or batch")
	}
	if err := refuseLogFlags(c); err != nil {
		return err
	}
	if c.Bool("json") {
		return errors.New("--line is plain text, so leave out either it or --json")
	}
	options, err := hostOptions(c)
	if err != nil {
		return err
	}
	options.StoreWait = lineStoreWait
	host, err := native.Open(options)
	if err != nil {
		return nil
	}
	rows, now, _ := runningNow(host) // a fault gives no rows
	if len(rows) > 0 {
		in.out.Put(term.OneLine(rows, now), "\n")
	}
	return nil
}

func watch(in invocation) error {
	if in.IsSet("batch") {
		return watchBatch(in)
	}
	if in.NArg() > 0 {
		return watchFile(in)
	}
	if err := refuseLogFlags(in.Context); err != nil {
		return err
	}
	if in.out.Terminal && !in.Bool("json") {
		return watchUntilQuit(in)
	}
	rows, now, err := runningNow(in.host)
	if err != nil {
		return err
	}
	return in.show(rows, func() { in.out.RunTree(rows, now) })
}

func watchUntilQuit(in invocation) error {
	ended, stop := signal.NotifyContext(in.Context.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	page := term.OpenPage(in.out)
	defer page.Close()
	for {
		rows, now, fault := runningNow(in.host)
		err := page.Draw(func(screen *term.Screen) {
			if fault != nil { // it may pass, so keep watching
				screen.Line(term.Red, "eta: "+fault.Error())
			}
			if fault == nil || len(rows) > 0 {
				screen.RunTree(rows, now)
			}
		})
		if err != nil {
			return err
		}
		select {
		case <-ended.Done():
			return nil
		case <-page.Quit:
			return nil
		case <-time.After(watchEvery):
		}
	}
}

func runningNow(host *native.Host) ([]core.SessionRow, time.Time, error) {
	rows, err := host.Sessions(native.SessionFilter{HermesWork: true, Batches: true})
	now, _ := host.Now() // the system clock cannot fail
	return append([]core.SessionRow{}, rows...), now, err
}

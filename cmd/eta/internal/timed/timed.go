// Package timed runs a command under a countdown and records how long it took.
package timed

import (
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	// The exit codes that shells use.
	cannotExecute, notFound, killedBy = 126, 127, 128

	footerEvery = 100 * time.Millisecond
	// The longest that eta's own files may hold up a log's first line or a Ctrl-Z.
	briefWait = 250 * time.Millisecond
)

// interruptions end a command before its work is done.
var interruptions = []syscall.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL, syscall.SIGPIPE,
}

// timedRun is a command while it runs.
type timedRun struct {
	Command
	errOut   *term.Screen
	footer   *term.Footer
	tracker  *runTracker
	notifier *notify.Notifier
	process  *os.Process
	signals  chan os.Signal

	startedAt           time.Time
	suspended           time.Duration
	interrupted, warned bool
}

// Command is what to run.
type Command struct {
	Words []string
	// Lane is empty for one named after the project and the words.
	Lane string
	// The recorded run carries these.
	Item, Batch string
	Tags        hostabi.Tags
	// Deadline is zero, and Notify empty, for none. Their times are written in Zone.
	Deadline time.Time
	Notify   string
	Zone     *time.Location
	// Open is called in the background, and its failure does not stop the command.
	Open func(storeWait time.Duration) (*native.Host, error)
}

// Run runs the command and ends this process as the command ended.
func (c Command) Run(errOut *term.Screen) { exitWith(c.exitCode(errOut)) }

func (c Command) exitCode(errOut *term.Screen) int {
	// CI systems give a job a terminal, sometimes of no size, and keep what it shows as a log.
	errOut.Terminal = errOut.Terminal && errOut.Width() > 0 && os.Getenv("CI") == ""
	run := timedRun{
		Command: c, errOut: errOut, footer: term.NewFooter(errOut), notifier: notify.New(c.Notify, errOut),
		signals: make(chan os.Signal, 16),
	}
	for _, caught := range caughtSignals {
		if !signal.Ignored(caught) { // under nohup, the command must inherit that
			signal.Notify(run.signals, caught)
		}
	}
	run.tracker = trackRun(c)
	command := newCommand(c.Words)
	if command.Err == nil {
		run.tracker.guard(run.announce)
	}
	process, err := start(command)
	run.process, run.startedAt = process, time.Now()
	if err != nil {
		code := reportUnstarted(errOut, c.Words[0], err)
		run.tracker.guard(func() { run.tracker.finish(ending{outcome: "stopped"}) })
		run.tracker.guard(func() { run.notifyEnd(ending{outcome: "failed", at: run.startedAt}, code) })
		return code
	}
	end, code := run.endingOf(run.supervise())
	run.tracker.guard(run.footer.Hide)
	run.tracker.guard(func() { run.tracker.finish(end) })
	run.tracker.guard(func() { run.notifyEnd(end, code) })
	run.warnOfFault()
	return code
}

func (r *timedRun) endingOf(status syscall.WaitStatus) (end ending, code int) {
	end = ending{outcome: "ok", at: time.Now(), took: time.Since(r.startedAt), suspended: r.suspended}
	code = status.ExitStatus()
	if status.Signaled() {
		code = killedBy + int(status.Signal())
	}
	if r.interrupted || slices.Contains(interruptions, syscall.Signal(code-killedBy)) {
		end.outcome = "stopped"
	} else if code != 0 {
		end.outcome = "failed"
	}
	return end, code
}

// announce gives a log its one line. It writes before the command can, so as not to land inside one of its lines.
func (r *timedRun) announce() {
	if r.errOut.Terminal {
		return
	}
	answered := r.tracker.settleBriefly()
	known, text := r.tracker.latest(), "started"
	switch {
	case known.fault != nil:
		r.warnOfFault()
		return
	case known.view.Estimated():
		text = "~" + core.FormatEstimate(known.view.TotalMs)
	case answered:
		text = "no estimate yet"
	}
	if remark := r.remark(time.Now()); remark != "" {
		text += ", " + remark
	}
	r.errOut.Linef(term.Plain, "eta: %s: %s", known.view.Label, text)
	_ = r.errOut.Flush() // the command runs regardless
}

// supervise passes signals on and keeps the countdown moving until the command ends.
func (r *timedRun) supervise() syscall.WaitStatus {
	suspended, ended := make(chan struct{}), make(chan syscall.WaitStatus)
	go func() {
		var status *syscall.WaitStatus
		for status == nil { // after a panic, the command is still there to wait for
			r.tracker.guard(func() { status = new(awaitExit(r.process, suspended)) })
		}
		ended <- *status
	}()
	var redraw <-chan time.Time
	if r.errOut.Terminal || r.Notify != "" {
		redraw = time.Tick(footerEvery)
	}
	for {
		select {
		case status := <-ended:
			for len(r.signals) > 0 {
				r.note(<-r.signals)
			}
			return status
		case <-suspended:
			r.tracker.guard(r.suspend)
		case caught := <-r.signals:
			r.note(caught)
			r.tracker.guard(func() { r.passOn(caught) })
		case <-redraw:
		}
		r.tracker.guard(r.refresh)
	}
}

func (r *timedRun) refresh() {
	now := time.Now()
	r.warnIfLate(now)
	r.footer.Remark = r.remark(now)
	r.footer.Show(r.tracker.latest().view, now)
}

func (r *timedRun) note(caught os.Signal) {
	r.interrupted = r.interrupted || caught != syscall.SIGPIPE && slices.Contains(interruptions, caught.(syscall.Signal))
}

func (r *timedRun) warnOfFault() {
	if fault := r.tracker.latest().fault; fault != nil && !r.warned {
		r.warned = true
		r.errOut.Line(term.Yellow, "eta: warning: this run may not be recorded: "+fault.Error())
		_ = r.errOut.Flush() // there is nowhere left to report it
	}
}

// Package timed runs a command under a countdown and records how long it took.
package timed

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/termux"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	// The exit codes that shells use.
	cannotExecute, notFound, killedBy = 126, 127, 128

	footerEvery = 100 * time.Millisecond
	// The longest that eta's own files may hold up a log's first line, a Ctrl-Z, and the exit.
	briefWait, recordWait = 250 * time.Millisecond, 3 * time.Second
)

// interruptions end a command before its work is done.
var interruptions = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL, syscall.SIGPIPE}

// timedRun is a command while it runs.
type timedRun struct {
	errOut  *term.Screen
	footer  *term.Footer
	tracker *runTracker
	process *os.Process
	signals chan os.Signal

	startedAt           time.Time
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
	// Open is called in the background, and its failure does not stop the command.
	Open func(storeWait time.Duration) (*native.Host, error)
}

// Run runs the command and ends this process as the command ended.
func (c Command) Run(errOut *term.Screen) { exitWith(c.exitCode(errOut)) }

func (c Command) exitCode(errOut *term.Screen) int {
	words := c.Words
	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if errors.Is(command.Err, exec.ErrDot) { // the user's PATH asks for it, and a shell would run it
		command.Err = nil
	}
	if command.Err != nil {
		return reportUnstarted(errOut, words[0], command.Err)
	}
	termux.Prepare(command)
	// CI systems give a job a terminal, sometimes of no size, and keep what it shows as a log.
	errOut.Terminal = errOut.Terminal && errOut.Width() > 0 && os.Getenv("CI") == ""
	run := timedRun{errOut: errOut, footer: term.NewFooter(errOut), signals: make(chan os.Signal, 16)}
	for _, caught := range caughtSignals {
		if !signal.Ignored(caught) { // under nohup, the command must inherit that
			signal.Notify(run.signals, caught)
		}
	}
	run.tracker = trackRun(c, c.startEvent())
	run.announce()
	if err := command.Start(); err != nil {
		run.finish("stopped", 0)
		return reportUnstarted(errOut, words[0], err)
	}
	run.process, run.startedAt = command.Process, time.Now()
	status := run.supervise()
	took, code, outcome := time.Since(run.startedAt), status.ExitStatus(), "ok"
	if status.Signaled() {
		code = killedBy + int(status.Signal())
	}
	if run.interrupted || slices.Contains(interruptions, syscall.Signal(code-killedBy)) {
		outcome = "stopped"
	} else if code != 0 {
		outcome = "failed"
	}
	run.finish(outcome, took)
	return code
}

func reportUnstarted(errOut *term.Screen, program string, err error) int {
	defer func() { _ = errOut.Flush() }() // there is nowhere left to report it
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		errOut.Linef(term.Red, "eta: command not found: %s%s", program, notFoundHint(program))
		return notFound
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	errOut.Linef(term.Red, "eta: cannot run %s: %v", program, err)
	return cannotExecute
}

func notFoundHint(program string) string {
	if info, err := os.Stat(program); err == nil && !info.IsDir() && filepath.Base(program) == program {
		return "; for the file in this folder, write ./" + program
	}
	if strings.Contains(program, " ") {
		return "; leave out the quotes, or put sh -c before a line for the shell"
	}
	return ""
}

// announce gives a log its one line. It writes before the command can, so as not to land inside one of its lines.
func (r *timedRun) announce() {
	if r.errOut.Terminal {
		return
	}
	answered := r.tracker.settle(briefWait)
	switch view := r.tracker.view(); {
	case r.tracker.firstFault() != nil:
		r.warn(r.tracker.firstFault())
	case view.Estimated():
		r.errOut.Linef(term.Plain, "eta: %s: ~%s", view.Label, core.FormatEstimate(view.TotalMs))
	case answered:
		r.errOut.Linef(term.Plain, "eta: %s: no estimate yet", view.Label)
	default:
		r.errOut.Linef(term.Plain, "eta: %s: started", view.Label)
	}
	_ = r.errOut.Flush() // the command runs regardless
}

// supervise passes signals on and keeps the countdown moving until the command ends.
func (r *timedRun) supervise() syscall.WaitStatus {
	suspended, ended := make(chan struct{}), make(chan syscall.WaitStatus)
	go func() { ended <- awaitExit(r.process, suspended) }()
	var redraw <-chan time.Time
	if r.errOut.Terminal {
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
			r.suspend()
		case caught := <-r.signals:
			r.note(caught)
			r.passOn(caught)
		case <-redraw:
		}
		r.footer.Show(r.tracker.view(), time.Now())
	}
}

func (r *timedRun) note(caught os.Signal) {
	r.interrupted = r.interrupted || caught != syscall.SIGPIPE && slices.Contains(interruptions, caught.(syscall.Signal))
}

func (r *timedRun) finish(outcome string, took time.Duration) {
	r.footer.Hide()
	r.tracker.send(finishEvent(outcome, took, r.tracker.start, r.tracker.view(), time.Now()), took)
	if !r.tracker.settle(recordWait) {
		r.warn(errors.New("eta's files are busy"))
	} else if fault := r.tracker.firstFault(); fault != nil {
		r.warn(fault)
	}
}

func (r *timedRun) warn(fault error) {
	if !r.warned {
		r.warned = true
		r.errOut.Line(term.Yellow, "eta: warning: this run may not be recorded: "+fault.Error())
		_ = r.errOut.Flush() // there is nowhere left to report it
	}
}

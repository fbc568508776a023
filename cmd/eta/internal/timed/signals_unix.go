//go:build linux || darwin

package timed

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

var caughtSignals = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2,
	syscall.SIGTSTP, syscall.SIGPIPE, syscall.SIGWINCH,
}

func (r *timedRun) passOn(caught os.Signal) {
	switch caught {
	case syscall.SIGPIPE: // eta's own write failed
		return
	case syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGWINCH:
		// The terminal has told the command already, and many take a second Ctrl-C as "skip the clean-up".
		if term.InForeground() {
			return
		}
	}
	_ = r.process.Signal(caught) // it may just have ended
}

// awaitExit also reports each time that the user suspends the command.
func awaitExit(process *os.Process, suspended chan<- struct{}) (status syscall.WaitStatus) {
	for {
		_, err := syscall.Wait4(process.Pid, &status, syscall.WUNTRACED, nil)
		switch {
		case err == syscall.EINTR:
		case err != nil:
			return 1 << 8 // exit code 1
		case status.Exited() || status.Signaled():
			return status
		case status.StopSignal() == syscall.SIGTSTP || term.InForeground():
			suspended <- struct{}{}
		}
	}
}

// suspend stops eta with its command, which hands the terminal back to the shell until fg or bg.
func (r *timedRun) suspend() {
	stoppedAt := time.Now()
	r.footer.Hide()
	r.tracker.send(core.LiveEvent{Type: "wait"}, time.Since(r.startedAt))
	r.tracker.settleBriefly()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-continued
	}
	_ = r.process.Signal(syscall.SIGCONT) // as in passOn
	r.suspended += time.Since(stoppedAt)
	r.tracker.send(core.LiveEvent{Type: "resume"}, time.Since(r.startedAt))
}

// exitWith dies of a Ctrl-C that ended the command: a shell leaves a loop or a script only then.
func exitWith(code int) {
	if code == killedBy+int(syscall.SIGINT) && term.InForeground() {
		signal.Reset(syscall.SIGINT)
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT) // failing that, the code says the same
		time.Sleep(briefWait)
	}
	os.Exit(code)
}

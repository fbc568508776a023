//go:build !linux && !darwin

package timed

import (
	"os"
	"syscall"
)

var caughtSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// passOn leaves Ctrl-C to the console, which tells every program in it.
func (r *timedRun) passOn(caught os.Signal) {
	if caught != os.Interrupt {
		_ = r.process.Signal(caught) // it may just have ended
	}
}

func awaitExit(process *os.Process, _ chan<- struct{}) syscall.WaitStatus {
	state, err := process.Wait()
	if err != nil {
		os.Exit(1)
	}
	return state.Sys().(syscall.WaitStatus)
}

// suspend is never reached: awaitExit reports no suspension here.
func (*timedRun) suspend() {}

func exitWith(code int) { os.Exit(code) }

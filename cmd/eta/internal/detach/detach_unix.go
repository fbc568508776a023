//go:build unix

package detach

import "syscall"

// detached puts a process out of reach of the signals that end a hook's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

package detach

import "syscall"

// detached gives a process no console, so that no window opens and Ctrl-C does not reach it.
func detached() *syscall.SysProcAttr {
	const detachedProcess = 0x8
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | detachedProcess}
}

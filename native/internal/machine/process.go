package machine

import (
	"errors"
	"os"
	"syscall"
)

// Process names a process, so that another can later tell that it has gone.
type Process struct {
	ID int `json:"id"`
	// Scope is the machine and the namespace in which the id means that process.
	Scope string `json:"scope"`
	// Holds says that the process shows its life by a lock ([ShowLife]), and needs no id.
	Holds bool `json:"holds,omitempty"`
}

// FindProcess gives the zero Process unless one with that id can be seen from here.
func FindProcess(id int) Process {
	if id <= 0 || !exists(id) {
		return Process{}
	}
	return Process{ID: id, Scope: processScope()}
}

// Gone is false when it cannot be told, as from a container that shares the home folder.
func (p Process) Gone() bool {
	return p.ID > 0 && !exists(p.ID) && p.Scope == processScope()
}

func exists(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func processScope() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid") // only Linux has them
	return host + " " + namespace
}

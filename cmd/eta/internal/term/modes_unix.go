//go:build linux || darwin

package term

import "golang.org/x/sys/unix"

// scrollsPlainly is false when eta is a background job, and while an editor, a pager or the like reads
// single keys, as such a program places its own text.
func (s *Screen) scrollsPlainly() bool {
	modes, err := unix.IoctlGetTermios(int(s.file.Fd()), getModes)
	return err == nil && modes.Lflag&unix.ICANON != 0 && inForeground(int(s.file.Fd()))
}

// InForeground reports whether the terminal's keys, such as Ctrl-C, signal eta and the programs it started.
func InForeground() bool {
	terminal, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(terminal) }()
	return inForeground(terminal)
}

func inForeground(terminal int) bool {
	group, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

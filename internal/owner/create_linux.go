package owner

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// createAs changes this thread's file-system ids (setfsuid(2)), which leaves the rest of the program alone.
func createAs(id identity) (restore func(), err error) {
	runtime.LockOSThread()
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var rights [2]unix.CapUserData
	if err := unix.Capget(&header, &rights[0]); err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	before := swapIdentity(id)
	restore = func() {
		swapIdentity(before)
		_ = unix.Capset(&header, &rights[0]) // the thread has held these, so it may again
		runtime.UnlockOSThread()
	}
	// The change takes away root's access, which a volume under /root needs.
	err = unix.Capset(&header, &rights[0])
	if err != nil || swapIdentity(id) != id {
		restore()
		return nil, unix.EPERM
	}
	return restore, nil
}

// swapIdentity gives the earlier ids. The calls report no failure, so only a second swap shows one.
func swapIdentity(id identity) identity {
	group, _ := unix.SetfsgidRetGid(id.group)
	user, _ := unix.SetfsuidRetUid(id.user)
	return identity{user, group}
}

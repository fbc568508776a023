// Package termux mends what Go gets wrong on Android (docs/install.md). A Termux program leans on
// the C library for these things, and eta has none. On other systems the package changes nothing.
package termux

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

const onAndroid = runtime.GOOS == "android"

// Adapt corrects this process's arguments, home folder and name servers. Call it first.
func Adapt() {
	if onAndroid {
		os.Args = thisLaunch().arguments(os.Args)
		supplyHome()
		net.DefaultResolver.Dial = dialNameServer
	}
}

// prefix is Termux's /usr.
func prefix() string {
	// Not PREFIX, which makefiles set for their own ends.
	return cmp.Or(os.Getenv("TERMUX__PREFIX"), "/data/data/com.termux/files/usr")
}

// supplyHome keeps Go from taking the shared /sdcard for the home folder.
func supplyHome() {
	if os.Getenv("HOME") == "" {
		_ = os.Setenv("HOME", filepath.Join(prefix(), "../home")) // the name is valid
	}
}

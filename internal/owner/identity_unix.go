//go:build unix

package owner

import (
	"io/fs"
	"syscall"
)

func identityOf(info fs.FileInfo) (identity, bool) {
	stat, known := info.Sys().(*syscall.Stat_t)
	if !known {
		return identity{}, false
	}
	return identity{int(stat.Uid), int(stat.Gid)}, true
}

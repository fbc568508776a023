//go:build !unix

package owner

import "io/fs"

// identityOf knows no owner on Windows, where a new file inherits its folder's permissions.
func identityOf(fs.FileInfo) (identity, bool) { return identity{}, false }

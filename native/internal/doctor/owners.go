package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eta/eta/internal/owner"
)

// checkOwners has a finding only where files shut out the user whose folder they lie in.
func (d doctor) checkOwners() []Check {
	ownerOf := d.Folder
	home, err := os.UserHomeDir()
	if err == nil && strings.HasPrefix(d.Folder, home+string(filepath.Separator)) {
		ownerOf = home
	}
	found := []owner.Strays{owner.FindStrays(ownerOf, d.Folder)}
	databases := []string{d.Store.Path}
	if d.NoHermes == nil {
		found = append(found, owner.FindStrays(d.Hermes.Path, filepath.Dir(d.Hermes.StorePath()), d.Hermes.PluginPath()))
		databases = append(databases, d.Hermes.Databases()...)
	}
	for _, path := range databases {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			found = append(found, owner.FindStrays(target, target+"-wal", target+"-shm"))
		}
	}
	var checks []Check
	for _, strays := range found {
		// The store is both a database and a file in a folder that was searched.
		check := problem("owners", strays.Problem(), strays.Fix())
		if strays.Any() && !slices.Contains(checks, check) {
			checks = append(checks, check)
		}
	}
	return checks
}

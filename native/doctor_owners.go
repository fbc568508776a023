package native

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eta/eta/internal/owner"
)

// checkOwners has a finding only where files shut out the user whose folder they lie in.
func (h *Host) checkOwners() []Check {
	model := h.folder
	home, err := os.UserHomeDir()
	if err == nil && strings.HasPrefix(h.folder, home+string(filepath.Separator)) {
		model = home
	}
	found := []owner.Strays{owner.FindStrays(model, h.folder)}
	databases := []string{h.store.Path}
	if h.noHermes == nil {
		found = append(found, owner.FindStrays(h.hermes.Path, filepath.Dir(h.hermes.StorePath()), h.hermes.PluginPath()))
		databases = append(databases, h.hermes.Databases()...)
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

package hooksfile

import (
	"os"
	"path/filepath"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native"
)

// CheckOwners has a finding only when the file at path, or its folder, shuts out the agent's user.
func CheckOwners(path string) []native.Check {
	model := filepath.Dir(path)
	home, err := os.UserHomeDir()
	if err == nil && filepath.Dir(model) == filepath.Clean(home) {
		model = filepath.Dir(model)
	}
	strays := owner.FindStrays(model, path)
	if !strays.Any() {
		return nil
	}
	return []native.Check{{Name: "owners", Status: "problem", Detail: strays.Problem(), Fix: strays.Fix()}}
}

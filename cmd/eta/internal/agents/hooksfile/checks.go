package hooksfile

import (
	"os"
	"path/filepath"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native"
)

// Checks gives doctor's findings on an agent's file of hooks. There are none when the agent's folder is
// missing. examine gives the rest, once the file is known to be open to the agent's user.
func Checks(locate func() (string, error), examine func(path string) []native.Check) []native.Check {
	path, err := locate()
	if err != nil {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil
	}
	if strays := checkOwners(path); strays != nil {
		return strays
	}
	return examine(path)
}

// checkOwners has a finding only when the file at path, or its folder, shuts out the agent's user.
func checkOwners(path string) []native.Check {
	ownedLike := filepath.Dir(path)
	home, err := os.UserHomeDir()
	if err == nil && filepath.Dir(ownedLike) == filepath.Clean(home) {
		ownedLike = filepath.Dir(ownedLike)
	}
	strays := owner.FindStrays(ownedLike, path)
	if !strays.Any() {
		return nil
	}
	return []native.Check{{Name: "owners", Status: "problem", Detail: strays.Problem(), Fix: strays.Fix()}}
}

package hermes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ProfileName names the profile whose home this is.
func (h Home) ProfileName() string {
	if filepath.Base(filepath.Dir(h.Path)) == "profiles" {
		return filepath.Base(h.Path)
	}
	return DefaultProfile
}

// ActivePath gives the file that `hermes profile use` writes.
func (h Home) ActivePath() string { return filepath.Join(h.Root, "active_profile") }

// Active gives the home of the profile that `hermes profile use` chose, or h if it chose none.
// A supervised gateway keeps its own profile, as in Hermes.
func (h Home) Active() (Home, error) {
	if variable("HERMES_SUPERVISED_CHILD") != "" || variable("HERMES_S6_SUPERVISED_CHILD") != "" {
		return h, nil
	}
	text, _ := os.ReadFile(h.ActivePath()) // Hermes too takes an unreadable file for none
	name := strings.ToLower(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")))
	if name == "" {
		return h, nil
	}
	if !slices.Contains(h.Profiles(), name) {
		const unknown = "%s names the profile %.64q, which does not exist; run `hermes profile use default`, or pass --hermes-home"
		return h, fmt.Errorf(unknown, h.ActivePath(), name)
	}
	return h.Profile(name), nil
}

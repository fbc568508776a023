package native

import (
	"os"
	"path/filepath"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
)

// followsProfile reports whether `hermes profile use` has a say. As in Hermes, it has none against an option
// or against a HERMES_HOME that is a profile's own folder.
func followsProfile(options Options) bool {
	home, err := hermes.FindHome("")
	return options.HermesHome == "" && err == nil && home.ProfileName() == hermes.DefaultProfile
}

// followProfile moves to the active profile. The store stays where the user's runs are.
func (h *Host) followProfile() {
	_, storeNamesHome := hermes.HomeOfStore(h.store.Path)
	if h.noHermes != nil || !followsProfile(h.options) || h.options.Store != "" && storeNamesHome {
		return
	}
	start := h.hermes
	if followed, _ := os.ReadFile(h.followedPath()); string(followed) == start.Path {
		start = start.Profile(hermes.DefaultProfile)
	}
	h.hermes, h.noHermes = start.Active()
	if !h.usesHermesStore() {
		return
	}
	if absent(h.store.Path) || h.saved.Text(storeKey) == h.hermes.StorePath() {
		h.storeHome = h.hermes
		h.store.Path = h.hermes.StorePath()
	}
}

// followedPath holds the home of the latest install, if only the active profile chose it. Hermes deletes
// active_profile on a return to the default, and the store setting must not then hold eta to that home.
func (h *Host) followedPath() string { return filepath.Join(h.folder, "followed-profile") }

func (h *Host) noteFollowed(home hermes.Home) error {
	if followsProfile(h.options) && home.ProfileName() != hermes.DefaultProfile {
		return owner.ReplaceFile(h.followedPath(), []byte(home.Path))
	}
	return os.RemoveAll(h.followedPath())
}

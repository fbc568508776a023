package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
)

// UsesHermesStore reports whether the chosen store is a Hermes home's own.
func (s *Setup) UsesHermesStore() bool {
	return s.StoreHome.Path != ""
}

// HermesZones names the plugin's zone and Hermes's own. A home that the user did not choose has no say.
func (s *Setup) HermesZones() (plugin, own string) {
	if !s.Hermes.Named || s.NoHermes != nil {
		return "", ""
	}
	config, _ := s.Hermes.Config() // a broken file must not cost the answer, which names the zone it used
	return config.PluginTimezone, cmp.Or(strings.TrimSpace(os.Getenv("HERMES_TIMEZONE")), config.Timezone)
}

// FollowsProfile reports whether `hermes profile use` has a say. As in Hermes, it has none against an option
// or against a HERMES_HOME that is a profile's own folder.
func (s *Setup) FollowsProfile() bool {
	home, err := hermes.FindHome("")
	return s.Choices.HermesHome == "" && err == nil && home.ProfileName() == hermes.DefaultProfile
}

// followProfile moves to the active profile. The store stays where the user's runs are.
func (s *Setup) followProfile() {
	_, storeNamesHome := hermes.HomeOfStore(s.Store.Path)
	if s.NoHermes != nil || !s.FollowsProfile() || s.Choices.Store != "" && storeNamesHome {
		return
	}
	start := s.Hermes
	if followed, _ := os.ReadFile(s.followedPath()); string(followed) == start.Path {
		start = start.Profile(hermes.DefaultProfile)
	}
	s.Hermes, s.NoHermes = start.Active()
	if !s.UsesHermesStore() {
		return
	}
	if machine.Absent(s.Store.Path) || s.Settings.SavedStore() == s.Hermes.StorePath() {
		s.StoreHome = s.Hermes
		s.Store.Path = s.Hermes.StorePath()
	}
}

// followedPath holds the home of the latest install, if only the active profile chose it. Hermes deletes
// active_profile on a return to the default, and the store setting must not then hold eta to that home.
func (s *Setup) followedPath() string { return filepath.Join(s.Folder, "followed-profile") }

// NoteFollowed records, after an install, whether only the active profile chose its home.
func (s *Setup) NoteFollowed(home hermes.Home) error {
	if s.FollowsProfile() && home.ProfileName() != hermes.DefaultProfile {
		return owner.ReplaceFile(s.followedPath(), []byte(home.Path))
	}
	return os.RemoveAll(s.followedPath())
}

// Package installer puts eta's plugin into a Hermes home, and takes it out again.
package installer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/settings"
	"github.com/eta/eta/native/internal/setup"
	"github.com/eta/eta/native/internal/store"
)

// Installed is what [Install] did. native.HermesInstall describes the fields.
type Installed struct {
	Plugin, Binary, Store, Profile string
	Copied                         []store.Outcome
	SetAside, HermesEtaProfiles    []string
	Enabled                        bool
}

// Uninstalled is what [Uninstall] did. Its fields are those of native.HermesUninstall.
type Uninstalled struct {
	Plugin   string
	Removed  bool
	Restored string
	Store    string
	Profile  string
}

// Install writes the plugin's files, has the plugin call the program at binary, sets hermes-eta aside, and
// makes the home's store the user's own. Every step can be repeated.
func Install(s *setup.Setup, plugin fs.FS, binary string) (Installed, error) {
	binary, err := recordable(binary)
	if err != nil {
		return Installed{}, err
	}
	folders, unlock, err := lockPlugins(s)
	if err != nil {
		return Installed{}, err
	}
	defer unlock()
	if err := folders.checkPlace(); err != nil {
		return Installed{}, err
	}
	home := folders.home
	done := Installed{Plugin: home.PluginPath(), Binary: binary, Store: home.StorePath(), Profile: home.ProfileName()}
	done.Copied, err = copyRunsTo(s, done.Store)
	if err != nil {
		return Installed{}, err
	}
	if _, err := s.Settings.Set(settings.StoreKey, done.Store); err != nil {
		return Installed{}, err
	}
	if err := s.NoteFollowed(home); err != nil {
		return Installed{}, err
	}
	done.SetAside, err = folders.install(plugin, binary)
	if err != nil {
		return Installed{}, fmt.Errorf("cannot install the plugin (%w); mend that and run `eta install hermes` again", err)
	}
	done.HermesEtaProfiles = profilesWithHermesEta(home)
	config, _ := home.Config() // when in doubt the user is shown the enable step
	done.Enabled = config.PluginEnabled()
	return done, nil
}

func profilesWithHermesEta(home hermes.Home) []string {
	names := []string{}
	for _, name := range home.Profiles() {
		if len(HermesEtaIn(home.Profile(name))) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// Uninstall removes eta's plugin and puts back the hermes-eta that was set aside.
func Uninstall(s *setup.Setup) (Uninstalled, error) {
	folders, unlock, err := lockPlugins(s)
	if err != nil {
		return Uninstalled{}, err
	}
	defer unlock()
	home := folders.home
	done := Uninstalled{Plugin: home.PluginPath(), Profile: home.ProfileName()}
	done.Removed, err = folders.uninstall()
	if err == nil {
		done.Restored, err = folders.restore()
	}
	if err != nil {
		return Uninstalled{}, fmt.Errorf("cannot finish uninstalling (%w); mend that and run `eta uninstall hermes` again", err)
	}
	if machine.Present(home.StorePath()) {
		done.Store = home.StorePath()
	}
	return done, nil
}

// recordable gives the path as it is written, on one line, for the plugin to read.
func recordable(path string) (string, error) {
	path, err := filepath.Abs(path)
	switch {
	case err != nil:
		return "", err
	case strings.ContainsAny(path, "\r\n"):
		return "", fmt.Errorf("eta's path %q has a line break; move eta to another folder", path)
	}
	return path, nil
}

// lockPlugins chooses the home and makes installs and uninstalls take turns. The home that Hermes
// itself would use comes before the one that the store lies in, which moves with each install.
func lockPlugins(s *setup.Setup) (folders pluginFolders, unlock func(), err error) {
	if err := cmp.Or(s.NoHermes, s.NoFolder); err != nil {
		return folders, nil, err
	}
	home, err := hermes.FindHome(s.Choices.HermesHome)
	if err != nil || !machine.Present(home.Path) {
		home = s.Hermes
	}
	if s.FollowsProfile() {
		home, err = home.Active()
		if err != nil {
			return folders, nil, err
		}
	}
	if info, err := os.Stat(home.Path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return folders, nil,
			fmt.Errorf("there is no Hermes home at %s; start Hermes once, or name its folder with --hermes-home", home.Path)
	}
	if err := cmp.Or(owner.Require(filepath.Dir(home.PluginPath())), owner.Require(filepath.Dir(home.StorePath()))); err != nil {
		return folders, nil, err
	}
	unlock, err = machine.Lock(filepath.Join(s.Folder, "install.lock"))
	if err != nil {
		return folders, nil, fmt.Errorf("cannot write in eta's folder (%w); make it writable or set ETA_HOME to another", err)
	}
	return pluginFolders{home}, unlock, nil
}

// copyRunsTo copies from the store that the setting is about to leave, and from one that an option names.
func copyRunsTo(s *setup.Setup, path string) ([]store.Outcome, error) {
	if err := s.Settings.Load(); err != nil {
		return nil, err
	}
	setting, err := s.SettingStore()
	if err != nil {
		return nil, err
	}
	keep, err := s.PrepareToStore()
	if err != nil {
		return nil, err
	}
	target := store.Store{Path: path, Wait: s.Store.Wait}
	if _, err := target.Past(); err != nil { // never point the setting at a file that cannot be used
		return nil, err
	}
	var outcomes []store.Outcome
	for _, path := range slices.Compact([]string{setting, s.Store.Path}) {
		if machine.SameFile(path, target.Path) {
			continue
		}
		copied, err := copyRuns(store.Store{Path: path, Wait: s.Store.Wait}, target, keep)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, copied...)
	}
	return outcomes, nil
}

// copyRuns goes a page of lanes at a time, to bound its memory. If it fails midway, doing it again adds only the rest.
func copyRuns(from, to store.Store, keep int) ([]store.Outcome, error) {
	_, ofAnotherHome := hermes.HomeOfStore(from.Path)
	var outcomes []store.Outcome
	query := hostabi.RunsQuery{PageSize: 50_000}
	for {
		page, err := from.History(query)
		if err != nil || len(page.Runs) == 0 {
			return outcomes, err
		}
		query.After = page.Runs[len(page.Runs)-1].Lane
		if ofAnotherHome {
			// Its subagents are not this home's, and would move the cut-off for this home's past runs.
			page.Runs = slices.DeleteFunc(page.Runs, func(run hostabi.Run) bool {
				return run.Source == hermes.PastSource || run.Source == hermes.HookSource
			})
		}
		added, err := to.Import([]hostabi.Runs{page.Runs}, keep, func(int, int) {})
		outcomes = append(outcomes, added...)
		if err != nil || !page.More {
			return outcomes, err
		}
	}
}

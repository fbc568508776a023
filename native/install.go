package native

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
	"github.com/eta/eta/native/internal/store"
)

// HermesInstall is what [Host.InstallHermes] did. Paths are absolute.
type HermesInstall struct {
	Plugin string `json:"plugin"`
	Binary string `json:"binary"`
	Store  string `json:"store"`
	// Copied counts the user's runs that were copied into Store.
	Copied ImportCounts `json:"copied"`
	// SetAside lists the folders that hermes-eta was moved to.
	SetAside []string `json:"set_aside"`
	// HermesEtaProfiles names the other profiles that still have hermes-eta.
	HermesEtaProfiles []string `json:"hermes_eta_profiles"`
	// Enabled says that config.yaml already turns the plugin on.
	Enabled bool `json:"enabled"`
	// Profile names the profile that was chosen.
	Profile string `json:"profile"`
}

// HermesUninstall is what [Host.UninstallHermes] did. Paths are absolute.
type HermesUninstall struct {
	Plugin string `json:"plugin"`
	// Removed is false when eta's plugin was not there.
	Removed bool `json:"removed"`
	// Restored is the folder that hermes-eta was moved back to, if it was.
	Restored string `json:"restored,omitempty"`
	// Store is the home's store, which is kept. It is empty when there is none.
	Store string `json:"store,omitempty"`
	// Profile names the profile that was chosen.
	Profile string `json:"profile"`
}

// InstallHermes writes the plugin into the Hermes home, has it call the program at binary, sets
// hermes-eta aside, and makes the home's store the user's own, runs included. Every step can be
// repeated, so calling it again finishes an install that was cut short.
func (h *Host) InstallHermes(binary string) (HermesInstall, error) {
	binary, err := recordable(binary)
	if err != nil {
		return HermesInstall{}, err
	}
	folders, unlock, err := h.lockPlugins()
	if err != nil {
		return HermesInstall{}, err
	}
	defer unlock()
	if err := folders.checkPlace(); err != nil {
		return HermesInstall{}, err
	}
	done := HermesInstall{Plugin: folders.home.PluginPath(), Binary: binary, Store: folders.home.StorePath(), HermesEtaProfiles: []string{}}
	done.Profile = folders.home.ProfileName()
	if done.Copied, err = h.copyRunsTo(done.Store); err != nil {
		return HermesInstall{}, err
	}
	if err := h.SetSetting(storeKey, done.Store); err != nil {
		return HermesInstall{}, err
	}
	if err := h.noteFollowed(folders.home); err != nil {
		return HermesInstall{}, err
	}
	if done.SetAside, err = folders.install(hermesPlugin(), binary); err != nil {
		return HermesInstall{}, fmt.Errorf("cannot install the plugin (%w); mend that and run `eta install hermes` again", err)
	}
	for _, name := range folders.home.Profiles() {
		if len(hermesEtaIn(folders.home.Profile(name))) > 0 {
			done.HermesEtaProfiles = append(done.HermesEtaProfiles, name)
		}
	}
	config, _ := folders.home.Config() // when in doubt the user is shown the enable step
	done.Enabled = config.PluginEnabled()
	return done, nil
}

// UninstallHermes removes eta's plugin and puts back the hermes-eta that was set aside. It changes
// no run and no setting.
func (h *Host) UninstallHermes() (HermesUninstall, error) {
	folders, unlock, err := h.lockPlugins()
	if err != nil {
		return HermesUninstall{}, err
	}
	defer unlock()
	done := HermesUninstall{Plugin: folders.home.PluginPath(), Profile: folders.home.ProfileName()}
	if done.Removed, err = folders.uninstall(); err == nil {
		done.Restored, err = folders.restore()
	}
	if err != nil {
		return HermesUninstall{}, fmt.Errorf("cannot finish uninstalling (%w); mend that and run `eta uninstall hermes` again", err)
	}
	if present(folders.home.StorePath()) {
		done.Store = folders.home.StorePath()
	}
	return done, nil
}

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
func (h *Host) lockPlugins() (folders pluginFolders, unlock func(), err error) {
	if err := cmp.Or(h.noHermes, h.noFolder); err != nil {
		return folders, nil, err
	}
	home, err := hermes.FindHome(h.options.HermesHome)
	if err != nil || !present(home.Path) {
		home = h.hermes
	}
	if followsProfile(h.options) {
		home, err = home.Active()
		if err != nil {
			return folders, nil, err
		}
	}
	if info, err := os.Stat(home.Path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return folders, nil, fmt.Errorf("there is no Hermes home at %s; start Hermes once, or name its folder with --hermes-home", home.Path)
	}
	if err := cmp.Or(owner.Require(filepath.Dir(home.PluginPath())), owner.Require(filepath.Dir(home.StorePath()))); err != nil {
		return folders, nil, err
	}
	if unlock, err = machine.Lock(filepath.Join(h.folder, "install.lock")); err != nil {
		return folders, nil, fmt.Errorf("cannot write in eta's folder (%w); make it writable or set ETA_HOME to another", err)
	}
	return pluginFolders{home}, unlock, nil
}

// settingStore gives the store that is used when no option or variable chooses one.
func (h *Host) settingStore() (string, error) {
	plain := &Host{folder: h.folder}
	if err := plain.reload(); err != nil {
		return "", err
	}
	return plain.chooseStore(Options{})
}

// copyRunsTo copies from the store that the setting is about to leave, and from one that an option names.
func (h *Host) copyRunsTo(path string) (ImportCounts, error) {
	setting, err := h.settingStore()
	if err != nil {
		return ImportCounts{}, err
	}
	keep, err := h.prepareToStore()
	if err != nil {
		return ImportCounts{}, err
	}
	target := store.Store{Path: path, Wait: h.store.Wait}
	if _, err := target.Past(); err != nil { // never point the setting at a file that cannot be used
		return ImportCounts{}, err
	}
	var files []hostabi.Runs
	for _, path := range slices.Compact([]string{setting, h.store.Path}) {
		if machine.SameFile(path, target.Path) {
			continue
		}
		runs, err := store.Store{Path: path, Wait: h.store.Wait}.Runs(hostabi.RunsQuery{})
		if err != nil {
			return ImportCounts{}, err
		}
		if _, ofAnotherHome := hermes.HomeOfStore(path); ofAnotherHome {
			// Its subagents are not this home's, and would move the cut-off for this home's past runs.
			runs = slices.DeleteFunc(runs, func(run hostabi.Run) bool { return run.Source == hermes.PastSource || run.Source == hermes.HookSource })
		}
		files = append(files, runs)
	}
	outcomes, err := target.Import(files, keep, func(int, int) {})
	var counts ImportCounts
	for _, lane := range outcomes {
		counts = ImportCounts{counts.Added + lane.Added, counts.Already + lane.Already, counts.Trimmed + lane.Trimmed, counts.Displaced + lane.Displaced}
	}
	return counts, err
}

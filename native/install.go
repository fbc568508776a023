package native

import "github.com/eta/eta/native/internal/installer"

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
	done, err := installer.Install(h.setup, hermesPlugin(), binary)
	return HermesInstall{
		Plugin:            done.Plugin,
		Binary:            done.Binary,
		Store:             done.Store,
		Copied:            reportOf(done.Copied).ImportCounts,
		SetAside:          done.SetAside,
		HermesEtaProfiles: done.HermesEtaProfiles,
		Enabled:           done.Enabled,
		Profile:           done.Profile,
	}, err
}

// UninstallHermes removes eta's plugin and puts back the hermes-eta that was set aside. It changes
// no run and no setting.
func (h *Host) UninstallHermes() (HermesUninstall, error) {
	done, err := installer.Uninstall(h.setup)
	return HermesUninstall(done), err
}

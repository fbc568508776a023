// Package hermes is Hermes as an agent host. Its plugin, its past runs and its checks are native's,
// since an embedder needs them too.
package hermes

import (
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/core"
)

const (
	// hookTime is short because the agent waits for its hook: losing one run is the smaller harm.
	hookTime = 250 * time.Millisecond
	// hookWaits share that time: for the session, for the store, and for the store again when the live step failed.
	hookWaits = 3
)

// Host describes Hermes.
func Host() agents.Host {
	return agents.Host{
		Name: "hermes",
		Hook: agents.Hook{
			Usage:        "Track the Hermes plugin's events, or a shell hook's subagent_start or subagent_stop",
			StoreWait:    hookTime / hookWaits,
			HomeVariable: "HERMES_HOME",
			Track:        track,
		},
		Install: agents.Command{
			Usage: "Write the Hermes plugin, in place of hermes-eta if that is there",
			Description: `The terminal and Hermes then share one history. Run it again after moving or upgrading eta.

Examples:
  eta install hermes
  eta install hermes --hermes-home ~/.hermes/profiles/writer`,
			Run: install,
		},
		Uninstall: agents.Command{Usage: "Remove the Hermes plugin and put hermes-eta back if it was set aside", Run: uninstall},
	}
}

func install(setup agents.Setup) (agents.Report, error) {
	done, err := setup.Eta.InstallHermes(setup.Binary)
	if err != nil {
		return agents.Report{}, err
	}
	report := agents.Report{JSON: done}
	sayProfile(&report, done.Profile)
	report.Linef("Installed the plugin in %s. It runs %s.", done.Plugin, done.Binary)
	for _, folder := range done.SetAside {
		report.Linef("Moved hermes-eta to %s; its settings and runs carry over. eta uninstall hermes puts it back.", folder)
	}
	report.Linef("The terminal and Hermes share the runs in %s.", done.Store)
	if done.Copied.Added > 0 {
		report.Linef("Copied %s there.", core.FormatPlural(done.Copied.Added, "run"))
	}
	if dropped := done.Copied.Trimmed + done.Copied.Displaced; dropped > 0 {
		report.Linef("The keep_runs setting left no room there for %s.", core.FormatPlural(dropped, "older run"))
	}
	if len(done.HermesEtaProfiles) > 0 {
		report.Linef("Profiles that still use hermes-eta: %s. To switch one, run this again with --hermes-home and its folder.",
			strings.Join(done.HermesEtaProfiles, ", "))
	}
	if done.Enabled {
		report.Linef("Restart Hermes to load it. This profile has already had the enable step: hermes plugins enable eta")
	} else {
		report.Linef("Enable it in this profile, then restart Hermes: hermes plugins enable eta")
	}
	return report, nil
}

func sayProfile(report *agents.Report, name string) {
	report.Linef("Hermes profile: %s. For another, pass --hermes-home.", name)
}

func uninstall(setup agents.Setup) (agents.Report, error) {
	done, err := setup.Eta.UninstallHermes()
	if err != nil {
		return agents.Report{}, err
	}
	report := agents.Report{JSON: done}
	sayProfile(&report, done.Profile)
	if done.Removed {
		report.Linef("Removed eta's plugin from %s. Restart Hermes to unload it.", done.Plugin)
	} else {
		report.Linef("eta's plugin is not installed in %s.", done.Plugin)
	}
	if done.Restored != "" {
		report.Linef("Put hermes-eta back in %s.", done.Restored)
	}
	if done.Store != "" {
		report.Linef("Your runs are kept in %s.", done.Store)
	}
	return report, nil
}

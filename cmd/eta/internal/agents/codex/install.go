package codex

import (
	"errors"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/hooksfile"
)

const trustAdvice = `start Codex and choose to trust eta's hooks at "Hooks need review", or later under /hooks`

type installed struct {
	Hooks   string `json:"hooks"`
	Binary  string `json:"binary"`
	Changed bool   `json:"changed"`
	Trusted bool   `json:"trusted"`
}

type uninstalled struct {
	Hooks   string `json:"hooks"`
	Removed bool   `json:"removed"`
}

func install(setup agents.Setup) (agents.Report, error) {
	if setup.OtherStore {
		return agents.Report{}, errors.New("the hooks use eta's usual store, so leave out --store and --hermes-home; " +
			"to move it, set ETA_HOME where Codex runs")
	}
	path, err := hooksPath()
	if err != nil {
		return agents.Report{}, err
	}
	changed, err := installation(path, setup).Install(func(file *hooksfile.File) error {
		return file.AddHooks(hooksfile.Hooks{Agent: name, Events: hookEvents, Timeout: hookTimeout}, setup.Binary)
	})
	if err != nil {
		return agents.Report{}, err
	}
	trusted := checkTrust(path).Status == "ok"
	report := agents.Report{JSON: installed{Hooks: path, Binary: setup.Binary, Changed: changed, Trusted: trusted}}
	if changed {
		report.Linef("Added eta's hooks to %s. They run %s.", path, setup.Binary)
	} else {
		report.Linef("eta is already installed in %s.", path)
	}
	if !trusted {
		report.Linef("Codex runs no hook until you trust it, even in `codex exec`: %s.", trustAdvice)
	}
	report.Linef("Countdowns show in `eta watch`, in `eta serve`, and in tmux or a prompt with `eta watch --line`.")
	return report, nil
}

func uninstall(setup agents.Setup) (agents.Report, error) {
	path, err := hooksPath()
	if err != nil {
		return agents.Report{}, err
	}
	removed, err := installation(path, setup).Uninstall()
	if err != nil {
		return agents.Report{}, err
	}
	report := agents.Report{JSON: uninstalled{Hooks: path, Removed: removed}}
	if !removed {
		report.Linef("eta is not installed in %s.", path)
		return report, nil
	}
	report.Linef("Removed eta from %s. Your runs are kept.", path)
	return report, nil
}

func installation(path string, setup agents.Setup) hooksfile.Installation {
	return hooksfile.Installation{
		Path:         path,
		EtaFolder:    setup.Eta.Folder(),
		Remove:       func(file *hooksfile.File) { file.RemoveHooks(name) },
		DeleteIfMade: true,
	}
}

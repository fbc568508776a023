// Package doctor checks everything that eta would read on this computer, and changes nothing.
package doctor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/setup"
)

// Check is one finding. Its fields are those of native.Check.
type Check struct {
	Name, Status, Detail, Fix string
}

type doctor struct{ *setup.Setup }

// Diagnose goes on past each fault, so it works where [setup.Open] fails.
func Diagnose(choices setup.Choices) []Check {
	choices.StoreWait = cmp.Or(choices.StoreWait, hermes.BusyWait)
	d := doctor{setup.FindFolders(choices)}
	// The later checks use the settings and the store that these two steps find.
	settingsCheck := d.checkSettings()
	noStore := d.ChooseStore()

	checks := []Check{settingsCheck, d.checkStore(noStore), d.checkZone(), d.checkLive(), d.checkModel()}
	checks = append(checks, d.checkOwners()...)
	home := d.checkHermes()
	checks = append(checks, home)
	if home.Status != "ok" {
		return checks
	}
	checks = append(checks, d.checkConfig())
	checks = append(checks, d.checkBoards()...)
	return append(checks, d.checkCron(), d.checkPastRuns(), d.checkPlugin())
}

func (d doctor) checkSettings() Check {
	if err := d.Settings.Check(); err != nil {
		return failed("settings", err)
	}
	if machine.Absent(d.Settings.Path()) {
		return fine("settings", "all defaults (there is no %s)", d.Settings.Path())
	}
	return fine("settings", "%s", d.Settings.Path())
}

func fine(name, format string, args ...any) Check {
	return Check{Name: name, Status: "ok", Detail: fmt.Sprintf(format, args...)}
}

func noted(name, detail, fix string) Check { return Check{name, "note", detail, fix} }

func problem(name, detail, fix string) Check { return Check{name, "problem", detail, fix} }

// failed splits one of eta's errors, which all read "cause; fix".
func failed(name string, err error) Check {
	detail, fix, _ := strings.Cut(err.Error(), "; ")
	return problem(name, detail, fix)
}

func (d doctor) checkStore(noStore error) Check {
	if noStore != nil || d.Store.Path == "" {
		return failed("store", cmp.Or(noStore, d.NoFolder))
	}
	path := d.Store.Path
	runs, err := d.Store.Count()
	if err != nil {
		return failed("store", err)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return noted("store", path+" does not exist yet", "record a run, as in `eta record build 6m`")
	case info.Mode().Perm()&0o222 == 0:
		return problem("store", path+" is read-only, so no run can be recorded", "make it writable, or choose another file with --store")
	}
	return fine("store", "%s holds %s", path, core.FormatPlural(runs, "run"))
}

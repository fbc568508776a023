package native

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
)

// Check is one finding of [Diagnose].
type Check struct {
	// Name is settings, store, timezone, live, model, owners, hermes, config, board, cron, past_runs or plugin,
	// or an agent's own.
	Name string `json:"name"`
	// Status is "ok", "note" for something that is absent or off but not broken, or "problem".
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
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

// Diagnose looks at everything that a Host with these options would read, and changes nothing.
// It works where [Open] fails.
func Diagnose(options Options) []Check {
	options.StoreWait = cmp.Or(options.StoreWait, hermes.BusyWait)
	h := newHost(options)
	checks := []Check{h.checkSettings(), h.checkStore(), h.checkZone(), h.checkLive(), h.checkModel()}
	checks = append(checks, h.checkOwners()...)
	checks = append(checks, h.checkHermes())
	if checks[len(checks)-1].Status != "ok" {
		return checks
	}
	checks = append(append(checks, h.checkConfig()), h.checkBoards()...)
	return append(checks, h.checkCron(), h.checkPastRuns(), h.checkPlugin())
}

func (h *Host) checkSettings() Check {
	if err := cmp.Or(h.noFolder, h.reload()); err != nil {
		return failed("settings", err)
	}
	for _, d := range h.definitions() {
		// The store and the zone have checks of their own.
		if _, err := d.encode(h.saved.Text(d.key)); err != nil && d.key != storeKey && d.key != timezoneKey {
			return failed("settings", err)
		}
	}
	if absent(h.settingsPath()) {
		return fine("settings", "all defaults (there is no %s)", h.settingsPath())
	}
	return fine("settings", "%s", h.settingsPath())
}

func (h *Host) checkStore() Check {
	if err := h.settleStore(); err != nil || h.store.Path == "" {
		return failed("store", cmp.Or(err, h.noFolder))
	}
	path := h.store.Path
	// Not Host.Runs, which may import past runs.
	runs, err := h.store.Runs(hostabi.RunsQuery{})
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
	return fine("store", "%s holds %s", path, core.FormatPlural(len(runs), "run"))
}

// checkZone asks the core, which alone decides what loads.
func (h *Host) checkZone() Check {
	zone, err := h.Timezone()
	if err != nil {
		return noted("timezone", "UTC, while the settings cannot be read", "mend the settings")
	}
	request := core.Request[core.EstimateArgs]{Args: core.EstimateArgs{RemainingItems: new(0)}}
	answer, err := core.Estimate(zoneOnly{now: h.now(), zone: zone}, request)
	if err != nil {
		return failed("timezone", err)
	}
	used := fmt.Sprintf("%s (source: %s)", answer.Timezone, answer.TimezoneSource)
	if zone.Name != "" && !strings.EqualFold(strings.ReplaceAll(zone.Name, " ", "_"), answer.Timezone) {
		return problem("timezone", fmt.Sprintf("%q is no time zone, so answers use %s", zone.Name, used), "put an IANA name such as America/New_York in "+h.zoneOrigin(zone))
	}
	if zone.Source == "hermes" && zone.Name != answer.Timezone {
		return noted("timezone", used+fmt.Sprintf(", but Hermes needs the exact name and may ignore %q", zone.Name), "write "+answer.Timezone+" in "+h.zoneOrigin(zone))
	}
	return fine("timezone", "%s", used)
}

func (h *Host) zoneOrigin(zone hostabi.Zone) string {
	switch plugin, _ := h.hermesZones(); {
	case zone.Source == "argument":
		return "--timezone"
	case zone.Source == "hermes":
		return "HERMES_TIMEZONE, or else in `timezone` of " + h.hermes.ConfigPath()
	case zone.Name == plugin:
		return "plugins.entries.eta.settings.timezone of " + h.hermes.ConfigPath()
	}
	return "`eta config timezone`"
}

// zoneOnly keeps a question about the zone away from the store.
type zoneOnly struct {
	hostabi.Unavailable
	now  time.Time
	zone hostabi.Zone
}

func (z zoneOnly) Now() (time.Time, error)         { return z.now, nil }
func (z zoneOnly) Timezone() (hostabi.Zone, error) { return z.zone, nil }

func (h *Host) checkHermes() Check {
	home := h.hermes
	switch info, err := os.Stat(home.Path); {
	case h.noHermes != nil:
		return failed("hermes", h.noHermes)
	case errors.Is(err, fs.ErrNotExist) && !home.Named:
		return noted("hermes", "not found at "+home.Path, "if you use Hermes, set HERMES_HOME to its folder")
	case err != nil || !info.IsDir():
		return problem("hermes", home.Path+" is not a folder that can be read", "point HERMES_HOME or --hermes-home at the folder that holds Hermes's config.yaml")
	case home.Root != home.Path && followsProfile(h.options) && present(home.ActivePath()):
		return fine("hermes", "%s, the active profile of %s", home.Path, home.Root)
	case home.Root != home.Path:
		return fine("hermes", "%s, a profile of %s", home.Path, home.Root)
	}
	return fine("hermes", "%s", home.Path)
}

func (h *Host) checkConfig() Check {
	dispatch, err := h.hermes.Dispatch()
	if err != nil {
		return failed("config", err)
	}
	if len(dispatch.Unparsed) > 0 {
		return notUnderstood("config", h.hermes.ConfigPath(), dispatch.Unparsed)
	}
	if len(dispatch.Others) > 0 {
		return noted("config", "forecasts do not allow for "+strings.Join(dispatch.Others, ", "), "")
	}
	if absent(h.hermes.ConfigPath()) {
		return fine("config", "Hermes's defaults (there is no %s)", h.hermes.ConfigPath())
	}
	return fine("config", "%s", h.hermes.ConfigPath())
}

func notUnderstood(name, path string, values []string) Check {
	return problem(name, "in "+path+", "+strings.Join(values, "; "), "correct that, or upgrade eta if Hermes wrote it")
}

func (h *Host) checkBoards() []Check {
	files := h.hermes.Boards()
	current, err := h.hermes.ChooseBoard(files, "")
	if err != nil {
		return []Check{failed("board", err)}
	}
	checks := []Check{checkBoard(current, current.Name+" (current)")}
	for _, file := range files {
		if file != current && !file.Archived && !absent(file.Path) {
			checks = append(checks, checkBoard(file, file.Name))
		}
	}
	if unparsed := hermes.UnparsedDescriptions(files); len(unparsed) > 0 {
		checks = append(checks, notUnderstood("board", h.hermes.Root, unparsed))
	}
	return checks
}

func checkBoard(file hermes.BoardFile, label string) Check {
	if absent(file.Path) {
		return noted("board", label+": there is no "+file.Path, "add a kanban task in Hermes")
	}
	board, err := file.Read(hermes.BusyWait)
	if err != nil {
		return failed("board", err)
	}
	if len(board.Unparsed) > 0 {
		return notUnderstood("board", file.Path, board.Unparsed)
	}
	return fine("board", "%s: %s and %s in %s", label, core.FormatPlural(len(board.Tasks), "task"), core.FormatPlural(len(board.Attempts), "attempt"), file.Path)
}

func (h *Host) checkCron() Check {
	if !h.hermes.HasCron() {
		return noted("cron", "no jobs in "+h.hermes.CronPath(), "for another profile's jobs, pass --hermes-home")
	}
	cron, err := h.hermes.Cron(hostabi.CronQuery{})
	if err != nil {
		return failed("cron", err)
	}
	unparsed := cron.Unparsed
	for _, job := range cron.Jobs {
		unparsed = append(unparsed, job.Unparsed...)
	}
	if len(unparsed) > 0 {
		return notUnderstood("cron", h.hermes.CronPath(), unparsed)
	}
	detail := core.FormatPlural(len(cron.Jobs), "job") + " in " + h.hermes.CronPath()
	if cron.HeartbeatAt > 0 {
		detail += ", scheduler last seen " + core.FormatAgo(h.now().Sub(cron.HeartbeatAt.Time()).Seconds())
	}
	return fine("cron", "%s", detail)
}

func (h *Host) checkPastRuns() Check {
	const name = "past_runs"
	path := h.hermes.StatePath()
	if !h.usesHermesStore() {
		return noted(name, "this store is not Hermes's, so it has none of Hermes's subagent runs", "to use those, run `eta config store "+h.hermes.StorePath()+"`")
	}
	if h.storeHome.Path != h.hermes.Path {
		return noted(name, "this store belongs to the profile "+h.storeHome.ProfileName(), "to use the active profile's, run `eta install hermes`")
	}
	if config, _ := h.hermes.Config(); config.Delegation.Unparsed != "" {
		return notUnderstood(name, h.hermes.ConfigPath(), []string{config.Delegation.Unparsed})
	}
	if done, _ := h.store.Past(); done != nil { // the store's faults are reported above
		detail := core.FormatPlural(done.Imported, "run") + " came from " + path
		if done.Reason != "" {
			return noted(name, detail+" ("+done.Reason+")", "")
		}
		return fine(name, "%s", detail)
	}
	if wanted, err := h.readsHermesHistory(); err == nil && !wanted {
		return noted(name, "not read, as read_history is off", "to read them, turn it on in `eta config` and in "+h.hermes.ConfigPath())
	}
	if absent(path) {
		return noted(name, "there is no "+path, "")
	}
	err := hermes.ReadDatabase(path, hermes.BusyWait, func(db hermes.Database) error {
		if _, err := db.Columns("sessions", "source", "parent_session_id"); err != nil {
			return err
		}
		_, err := db.Columns("messages", "session_id", "content", "tool_name")
		return err
	})
	if err != nil {
		return failed(name, err)
	}
	return fine(name, "%s is readable and has not been read yet", path)
}

func (h *Host) checkPlugin() Check {
	const name, install = "plugin", "run `eta install hermes`"
	folder := h.hermes.PluginPath()
	config, err := h.hermes.Config()
	switch {
	case len(hermesEtaIn(h.hermes)) > 0:
		return noted(name, filepath.Dir(folder)+" holds hermes-eta", install+", which keeps its settings and runs")
	case !isEta(folder):
		return noted(name, "not installed in "+folder, install)
	case err != nil:
		return noted(name, "installed in "+folder+", and config.yaml would say whether it is enabled", "mend config.yaml")
	case !config.PluginEnabled():
		return problem(name, "installed in "+folder+" but not enabled", "run `hermes plugins enable eta` in that profile")
	}
	// The plugin tries the recorded path and then PATH.
	recorded, _ := os.ReadFile(pluginFolders{h.hermes}.binaryRecord())
	for _, program := range []string{strings.TrimSpace(string(recorded)), "eta"} {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		if barrier := owner.Barrier(h.hermes.Path, path); barrier != "" {
			return problem(name, "Hermes's user cannot run "+path+", for lack of permission on "+barrier,
				"copy eta to a folder that every user can reach, such as /usr/local/bin, and from there "+install)
		}
		return fine(name, "enabled in %s, and runs %s", folder, path)
	}
	return problem(name, "enabled in "+folder+", but it cannot find the eta program", install)
}

func absent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Package hermes finds and reads the Hermes agent's files (docs/hermes.md). It changes none of them.
//
// The formats and rules come from these files of Hermes's source:
//
//	the active profile and the zone   hermes_cli/main.py, hermes_time.py
//	the dispatcher and its settings   gateway/kanban_watchers_dispatcher.py, hermes_cli/kanban_db_dispatch.py
//	the settings' defaults            hermes_cli/config_defaults.py
//	cron jobs and their executions    cron/jobs.py, cron/executions.py
//	past delegations and roles        tools/delegate_tool.py, tools/async_delegation.py
package hermes

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/eta/eta/native/internal/machine"
)

// DefaultProfile is the profile whose home is the root itself.
const DefaultProfile = "default"

// Home is one profile's folder, which need not exist.
type Home struct {
	// Path is absolute.
	Path string
	// Root is the folder that all profiles share.
	Root string
	// Named says that the user chose this home, where otherwise it is the platform's default.
	Named bool
}

// FindHome gives the home that option names, else HERMES_HOME, else the platform's default.
func FindHome(option string) (Home, error) {
	standard, noStandard := defaultHome(runtime.GOOS)
	named := cmp.Or(option, variable("HERMES_HOME"))
	if named == "" {
		if noStandard != nil {
			return Home{}, errors.New("there is no home folder to find Hermes in; set HERMES_HOME to its full path")
		}
		return Home{Path: standard, Root: standard}, nil
	}
	path, err := machine.Absolute(named)
	if err != nil {
		return Home{Named: true}, err
	}
	return Home{Path: path, Root: rootOf(path, standard), Named: true}, nil
}

// HomeOfStore gives the home whose [Home.StorePath] is the absolute path store, if it has that form.
func HomeOfStore(store string) (Home, bool) {
	path := filepath.Dir(filepath.Dir(filepath.Dir(store)))
	standard, _ := defaultHome(runtime.GOOS) // with none, the other rules give the root
	home := Home{Path: path, Root: rootOf(path, standard), Named: true}
	return home, home.StorePath() == store
}

func defaultHome(goos string) (string, error) {
	suffix := variable("HERMES_DATA_DIR_SUFFIX")
	if goos == "windows" {
		return machine.Absolute(filepath.Join(cmp.Or(variable("LOCALAPPDATA"), "~/AppData/Local"), "hermes"+suffix))
	}
	return machine.Absolute("~/.hermes" + suffix)
}

func rootOf(path, standard string) string {
	if inner, err := filepath.Rel(standard, path); err == nil && filepath.IsLocal(inner) {
		return standard
	}
	if parent := filepath.Dir(path); filepath.Base(parent) == "profiles" {
		return filepath.Dir(parent)
	}
	return path
}

// StorePath gives the file in which the plugin keeps this profile's runs.
func (h Home) StorePath() string { return filepath.Join(h.Path, "plugin-data", "eta", "data.db") }

// StatePath gives the file in which Hermes keeps this profile's sessions.
func (h Home) StatePath() string { return filepath.Join(h.Path, "state.db") }

// PluginPath gives the folder in which this profile's eta plugin is installed.
func (h Home) PluginPath() string { return filepath.Join(h.Path, "plugins", "eta") }

// Profiles names every profile under the root, [DefaultProfile] first.
func (h Home) Profiles() []string {
	names := []string{DefaultProfile}
	for _, name := range subfolders(filepath.Join(h.Root, "profiles")) {
		if name != DefaultProfile && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// Profile gives the home of one of [Home.Profiles].
func (h Home) Profile(name string) Home {
	h.Path = h.Root
	if name != DefaultProfile {
		h.Path = filepath.Join(h.Root, "profiles", name)
	}
	return h
}

// subfolders lists folders and links to folders, in order. A folder that cannot be listed has none.
func subfolders(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

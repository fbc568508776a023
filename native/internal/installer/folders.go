package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
)

// pluginFolders moves plugins in and out of a home. A plugin only ever arrives or leaves by a
// rename, so Hermes never finds half of one.
type pluginFolders struct{ home hermes.Home }

// data names a file of eta's outside plugins/, where Hermes neither loads nor replaces it.
func (p pluginFolders) data(name ...string) string {
	return filepath.Join(filepath.Dir(p.home.StorePath()), filepath.Join(name...))
}

func (p pluginFolders) scratch() string { return p.data(".installing") }

// BinaryRecord names the file that tells the plugin where the eta program is.
func BinaryRecord(home hermes.Home) string { return pluginFolders{home}.data("binary") }

// backup names the folder that holds the nth hermes-eta that was set aside, under its own name.
func (p pluginFolders) backup(n int) string { return p.data("set-aside", strconv.Itoa(n)) }

// checkPlace refuses when the plugin's place is taken by something that is neither plugin.
func (p pluginFolders) checkPlace() error {
	place := p.home.PluginPath()
	entries, err := os.ReadDir(place)
	empty := err == nil && len(entries) == 0
	if !machine.Present(place) || empty || IsEta(place) || isHermesEta(place) {
		return nil
	}
	return fmt.Errorf("%s is neither eta's plugin nor hermes-eta; move it elsewhere and try again", place)
}

func (p pluginFolders) install(files fs.FS, binary string) (setAside []string, err error) {
	restore, err := owner.Become(filepath.Dir(p.home.PluginPath()))
	if err != nil {
		return nil, err
	}
	defer restore()
	// This comes first because it creates the data folder for this user alone.
	if err := owner.ReplaceFile(BinaryRecord(p.home), []byte(binary+"\n")); err != nil {
		return nil, err
	}
	if err := os.RemoveAll(p.scratch()); err != nil {
		return nil, err
	}
	defer os.RemoveAll(p.scratch())
	draft, place := filepath.Join(p.scratch(), "new"), p.home.PluginPath()
	if err := os.CopyFS(draft, files); err != nil {
		return nil, err
	}
	setAside = []string{}
	for _, folder := range HermesEtaIn(p.home) {
		target := filepath.Join(p.backup(p.lastBackup()+1), filepath.Base(folder))
		if err := move(folder, target); err != nil {
			return nil, err
		}
		setAside = append(setAside, target)
	}
	if _, err := p.takeOut(); err != nil {
		return nil, err
	}
	_ = os.Remove(place) // an empty folder, which checkPlace allows
	return setAside, move(draft, place)
}

func (p pluginFolders) uninstall() (removed bool, err error) {
	restore, err := owner.Become(p.data())
	if err != nil {
		return false, err
	}
	defer restore()
	if err := os.RemoveAll(p.scratch()); err != nil {
		return false, err
	}
	removed, err = p.takeOut()
	if err != nil {
		return false, err
	}
	return removed, errors.Join(os.RemoveAll(p.scratch()), os.RemoveAll(BinaryRecord(p.home)))
}

// takeOut moves eta's plugin, and nothing else, to the scratch folder.
func (p pluginFolders) takeOut() (bool, error) {
	if !IsEta(p.home.PluginPath()) {
		return false, nil
	}
	return true, move(p.home.PluginPath(), filepath.Join(p.scratch(), "old"))
}

// restore puts back the latest hermes-eta that was set aside, unless the home has one again.
func (p pluginFolders) restore() (string, error) {
	backup := p.backup(p.lastBackup())
	name := pluginIn(backup)
	place := filepath.Join(filepath.Dir(p.home.PluginPath()), name)
	if name == "" || machine.Present(place) || len(HermesEtaIn(p.home)) > 0 {
		return "", nil
	}
	if err := move(filepath.Join(backup, name), place); err != nil {
		return "", err
	}
	// Each goes only if it is empty.
	_ = os.Remove(backup)
	_ = os.Remove(filepath.Dir(backup))
	return place, nil
}

// lastBackup gives the highest number of a backup in use.
func (p pluginFolders) lastBackup() (highest int) {
	entries, _ := os.ReadDir(filepath.Dir(p.backup(0)))
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil && pluginIn(p.backup(n)) != "" {
			highest = max(highest, n)
		}
	}
	return highest
}

// pluginIn names the folder or link in a backup, passing over files that a file manager leaves.
func pluginIn(backup string) string {
	entries, _ := os.ReadDir(backup)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			return entry.Name()
		}
	}
	return ""
}

// HermesEtaIn looks at every plugin, because one cloned by hand has its repository's name.
func HermesEtaIn(home hermes.Home) (folders []string) {
	plugins := filepath.Dir(home.PluginPath())
	entries, _ := os.ReadDir(plugins)
	for _, entry := range entries {
		if folder := filepath.Join(plugins, entry.Name()); isHermesEta(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// IsEta reports whether a folder holds eta's plugin. hermes-eta has the same name, but no tools.json.
func IsEta(folder string) bool { return namedEta(folder) && hasToolsFile(folder) }

func isHermesEta(folder string) bool { return namedEta(folder) && !hasToolsFile(folder) }

func hasToolsFile(folder string) bool { return machine.Present(filepath.Join(folder, "tools.json")) }

func namedEta(folder string) bool {
	var manifest struct{ Name string }
	data, err := os.ReadFile(filepath.Join(folder, "plugin.yaml"))
	return err == nil && yaml.Unmarshal(data, &manifest) == nil && manifest.Name == "eta"
}

func move(from, to string) error {
	restore, err := owner.Become(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer restore()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Rename(from, to)
}

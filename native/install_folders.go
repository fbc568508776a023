package native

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
)

// pluginFolders moves plugins in and out of a home. A plugin only ever arrives or leaves by a
// rename, so Hermes never finds half of one.
type pluginFolders struct{ home hermes.Home }

// data names a file of eta's outside plugins/, where Hermes neither loads nor replaces it.
func (p pluginFolders) data(name ...string) string {
	return filepath.Join(filepath.Dir(p.home.StorePath()), filepath.Join(name...))
}

func (p pluginFolders) binaryRecord() string { return p.data("binary") }
func (p pluginFolders) scratch() string      { return p.data(".installing") }

// shelf holds the nth hermes-eta that was set aside, under its own name.
func (p pluginFolders) shelf(n int) string { return p.data("set-aside", strconv.Itoa(n)) }

// checkPlace refuses when the plugin's place is taken by something that is neither plugin.
func (p pluginFolders) checkPlace() error {
	place := p.home.PluginPath()
	if entries, err := os.ReadDir(place); !present(place) || err == nil && len(entries) == 0 || isEta(place) || isHermesEta(place) {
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
	if err := owner.ReplaceFile(p.binaryRecord(), []byte(binary+"\n")); err != nil {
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
	for _, folder := range hermesEtaIn(p.home) {
		shelved := filepath.Join(p.shelf(p.shelves()+1), filepath.Base(folder))
		if err := move(folder, shelved); err != nil {
			return nil, err
		}
		setAside = append(setAside, shelved)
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
	if removed, err = p.takeOut(); err != nil {
		return false, err
	}
	return removed, errors.Join(os.RemoveAll(p.scratch()), os.RemoveAll(p.binaryRecord()))
}

// takeOut moves eta's plugin, and nothing else, to the scratch folder.
func (p pluginFolders) takeOut() (bool, error) {
	if !isEta(p.home.PluginPath()) {
		return false, nil
	}
	return true, move(p.home.PluginPath(), filepath.Join(p.scratch(), "old"))
}

// restore puts back the latest hermes-eta that was set aside, unless the home has one again.
func (p pluginFolders) restore() (string, error) {
	shelf := p.shelf(p.shelves())
	name := shelved(shelf)
	place := filepath.Join(filepath.Dir(p.home.PluginPath()), name)
	if name == "" || present(place) || len(hermesEtaIn(p.home)) > 0 {
		return "", nil
	}
	if err := move(filepath.Join(shelf, name), place); err != nil {
		return "", err
	}
	_, _ = os.Remove(shelf), os.Remove(filepath.Dir(shelf)) // each goes only if empty
	return place, nil
}

// shelves gives the highest number of a shelf in use.
func (p pluginFolders) shelves() (highest int) {
	entries, _ := os.ReadDir(filepath.Dir(p.shelf(0)))
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil && shelved(p.shelf(n)) != "" {
			highest = max(highest, n)
		}
	}
	return highest
}

// shelved names the folder or link on a shelf, passing over files that a file manager leaves.
func shelved(shelf string) string {
	entries, _ := os.ReadDir(shelf)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			return entry.Name()
		}
	}
	return ""
}

// hermesEtaIn looks at every plugin, because one cloned by hand has its repository's name.
func hermesEtaIn(home hermes.Home) (folders []string) {
	plugins := filepath.Dir(home.PluginPath())
	entries, _ := os.ReadDir(plugins)
	for _, entry := range entries {
		if folder := filepath.Join(plugins, entry.Name()); isHermesEta(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Both plugins are named eta. Only eta's has a tools.json.
func isEta(folder string) bool       { return namedEta(folder) && hasToolsFile(folder) }
func isHermesEta(folder string) bool { return namedEta(folder) && !hasToolsFile(folder) }

func hasToolsFile(folder string) bool { return present(filepath.Join(folder, "tools.json")) }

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

// present is true of a broken link too.
func present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Package settings declares, checks, reads and saves the user's settings.
package settings

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
)

// Setting is one of the user's settings. Value is what the user set, or else Default.
type Setting struct {
	Key, Value, Default, Doc string
}

// File is the settings file in eta's folder. It is read afresh for each question, so that a long-lived
// program sees changes. It is safe for concurrent use.
type File struct {
	folder   string
	noFolder error

	mutex sync.Mutex
	saved values // as last read; replaced, never changed
}

// In gives the settings file of a folder. With noFolder set, every setting has its default and none can be saved.
func In(folder string, noFolder error) *File { return &File{folder: folder, noFolder: noFolder} }

// Path names the file, which need not exist.
func (f *File) Path() string { return filepath.Join(f.folder, "settings.json") }

// Load reads the file. After a failure, the values last read stand.
func (f *File) Load() error {
	if f.noFolder != nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	saved, err := readFile(f.Path())
	if err == nil {
		f.saved = saved
	}
	return err
}

func (f *File) lastRead() values {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.saved
}

// List gives every setting. Values are as saved, even bad ones, so that the user can see them.
func (f *File) List() []Setting {
	_ = f.Load() // a broken file leaves the values last read
	saved := f.lastRead()
	var settings []Setting
	for _, d := range f.definitions(saved) {
		settings = append(settings, Setting{Key: d.key, Value: d.shownValue(saved), Default: d.fallback, Doc: d.doc})
	}
	return settings
}

// Get gives one setting's value as saved, or else its default.
func (f *File) Get(key string) (string, error) {
	if err := f.Load(); err != nil {
		return "", err
	}
	saved := f.lastRead()
	d, err := f.define(key, saved)
	if err != nil {
		return "", err
	}
	return d.shownValue(saved), nil
}

// Set checks and saves a value; "" restores the default. It gives the key in its own spelling.
func (f *File) Set(key, value string) (savedKey string, err error) {
	d, err := f.define(key, f.lastRead())
	if err != nil {
		return "", err
	}
	encoded, err := d.encode(strings.TrimSpace(value))
	if err != nil {
		return "", err
	}
	if f.noFolder != nil {
		return "", f.noFolder
	}
	return d.key, changeValue(f.Path(), d.key, encoded)
}

// Check gives the first fault in the file. It leaves out the store and the zone, which are checked by using them.
func (f *File) Check() error {
	if err := cmp.Or(f.noFolder, f.Load()); err != nil {
		return err
	}
	saved := f.lastRead()
	for _, d := range f.definitions(saved) {
		if d.key == StoreKey || d.key == TimezoneKey {
			continue
		}
		if _, err := d.encode(saved.text(d.key)); err != nil {
			return err
		}
	}
	return nil
}

// SavedStore gives the store setting as last read, or "" when it is not set.
func (f *File) SavedStore() string { return f.lastRead().text(StoreKey) }

// DefaultStore gives the store in eta's folder, or "" when there is no folder.
func (f *File) DefaultStore() string {
	if f.noFolder != nil {
		return ""
	}
	return filepath.Join(f.folder, "data.db")
}

// KeepRuns gives how many runs each lane keeps.
func (f *File) KeepRuns() (int, error) {
	text, err := f.Get(keepRunsKey)
	if err != nil {
		return 0, err
	}
	return parseKeepRuns(text)
}

// ReadsHistory reports whether an agent's past runs may be read without being asked for.
func (f *File) ReadsHistory() (bool, error) {
	text, err := f.Get(readHistoryKey)
	if err != nil {
		return false, err
	}
	return ParseReadHistory(text)
}

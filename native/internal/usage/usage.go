// Package usage keeps agents' readings of their usage windows in a file in eta's folder.
package usage

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/setup"
)

// maxFileBytes is several times the largest file that eta writes.
const maxFileBytes = 1 << 20

// lockWait is short because an agent's status line waits, and its next reading says the same.
const lockWait = 250 * time.Millisecond

type usageFile struct {
	Readings []hostabi.UsageReading `json:"readings"`
}

func pathIn(folder string) string { return filepath.Join(folder, "usage.json") }

// Read gives none for a missing or damaged file, which the next reading replaces.
func Read(folder string) []hostabi.UsageReading {
	if folder == "" {
		return nil
	}
	file, err := os.Open(pathIn(folder))
	if err != nil {
		return nil
	}
	defer file.Close()
	var saved usageFile
	if json.NewDecoder(io.LimitReader(file, maxFileBytes)).Decode(&saved) != nil {
		return nil
	}
	return saved.Readings
}

// Record keeps an agent's readings for later forecasts, and gives all that are kept, even when they
// could not be saved. It writes only when a reading is news.
func Record(s *setup.Setup, readings []hostabi.UsageReading) ([]hostabi.UsageReading, error) {
	all, changed := core.KeepUsage(Read(s.Folder), readings)
	if !changed || s.NoFolder != nil {
		return all, s.NoFolder
	}
	unlock, err := machine.LockWithin(filepath.Join(s.Folder, "usage.lock"), min(s.Store.Wait, lockWait))
	if err != nil {
		return all, err
	}
	defer unlock()
	// Another session may have written since.
	all, changed = core.KeepUsage(Read(s.Folder), readings)
	if !changed {
		return all, nil
	}
	data, err := json.Marshal(usageFile{Readings: all})
	if err != nil {
		return all, err
	}
	return all, owner.ReplaceFile(pathIn(s.Folder), data)
}

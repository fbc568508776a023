package native

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/machine"
)

// mostUsageBytes is several times the largest file that eta writes.
const mostUsageBytes = 1 << 20

type usageFile struct {
	Readings []hostabi.UsageReading `json:"readings"`
}

func (h *Host) usagePath() string { return filepath.Join(h.folder, "usage.json") }

// usageReadings gives none for a missing or damaged file, which the next reading replaces.
func (h *Host) usageReadings() []hostabi.UsageReading {
	if h.noFolder != nil {
		return nil
	}
	file, err := os.Open(h.usagePath())
	if err != nil {
		return nil
	}
	defer file.Close()
	var saved usageFile
	if json.NewDecoder(io.LimitReader(file, mostUsageBytes)).Decode(&saved) != nil {
		return nil
	}
	return saved.Readings
}

// RecordUsage keeps an agent's readings for later forecasts, and gives all that are kept, even when they
// could not be saved. It writes only when a reading is news.
func (h *Host) RecordUsage(readings []hostabi.UsageReading) ([]hostabi.UsageReading, error) {
	all, changed := core.KeepUsage(h.usageReadings(), readings)
	if !changed || h.noFolder != nil {
		return all, h.noFolder
	}
	unlock, err := machine.LockWithin(filepath.Join(h.folder, "usage.lock"), h.tickWait())
	if err != nil {
		return all, err
	}
	defer unlock()
	// Another session may have written since.
	all, changed = core.KeepUsage(h.usageReadings(), readings)
	if !changed {
		return all, nil
	}
	data, err := json.Marshal(usageFile{Readings: all})
	if err != nil {
		return all, err
	}
	return all, owner.ReplaceFile(h.usagePath(), data)
}

package timed

import (
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/eta/eta/internal/owner"
)

// keepUnused outlasts any pause between two runs of a batch.
const keepUnused = 30 * 24 * time.Hour

// agree gives every process the text that the first of them proposed for a file, or nothing if that cannot be kept.
// Only those that find no text take a lock.
func agree(path string, propose func() string) string {
	if text, _ := os.ReadFile(path); len(text) > 0 {
		return string(text)
	}
	proposal := propose()
	restore, err := owner.BecomeIn(filepath.Dir(path))
	if err != nil {
		return ""
	}
	defer restore()
	file, err := lockedfile.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return ""
	}
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		_, _ = file.WriteString(proposal) // what counts is what can be read back
	}
	_ = file.Close()
	text, _ := os.ReadFile(path)
	return string(text)
}

func dropUnused(folder string) {
	entries, _ := os.ReadDir(folder) // a fault only leaves a few small files
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepUnused {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

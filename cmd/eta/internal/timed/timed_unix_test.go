//go:build linux || darwin

package timed

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/native"
)

func TestAPanicCostsOneWarning(t *testing.T) {
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	for name, open := range map[string]func(time.Duration) (*native.Host, error){
		"opening": func(time.Duration) (*native.Host, error) { panic("invented") },
		"naming":  func(time.Duration) (*native.Host, error) { return nil, nil },
	} {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		code := Command{Words: []string{"sh", "-c", "exit 7"}, Open: open, Zone: time.UTC}.exitCode(term.NewScreen(log))
		written, _ := os.ReadFile(log.Name())
		if code != 7 || strings.Count(string(written), "warning") != 1 || !strings.Contains(string(written), "a bug in eta") {
			t.Errorf("a panic while %s gave code %d and %q", name, code, written)
		}
	}
}

//go:build linux || darwin

package timed

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

func TestAPanicCostsOneWarning(t *testing.T) {
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	settings := `{"runEstimates": true, "model_url": "http://localhost/never-called"}`
	if err := os.WriteFile(filepath.Join(os.Getenv("ETA_HOME"), "settings.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	// The command outlasts the panic.
	panicked := filepath.Join(t.TempDir(), "panicked")
	fail := func() {
		defer func() { _ = os.WriteFile(panicked, nil, 0o600) }()
		panic("invented")
	}
	for name, open := range map[string]func(time.Duration) (*native.Host, error){
		"opening": func(time.Duration) (*native.Host, error) {
			fail()
			return nil, nil
		},
		"tracking": func(time.Duration) (*native.Host, error) {
			return native.Open(native.Options{Ask: func(core.ModelAsk) { fail() }})
		},
	} {
		_ = os.Remove(panicked) // there is none the first time
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		words := []string{"sh", "-c", `until test -e "$0"; do sleep 0.01; done; exit 7`, panicked}
		code := Command{Words: words, Open: open, Zone: time.UTC}.exitCode(term.NewScreen(log))
		written, _ := os.ReadFile(log.Name())
		if code != 7 || strings.Count(string(written), "warning") != 1 || !strings.Contains(string(written), "a bug in eta") {
			t.Errorf("a panic while %s gave code %d and %q", name, code, written)
		}
	}
}

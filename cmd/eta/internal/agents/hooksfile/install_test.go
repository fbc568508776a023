package hooksfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type trial struct {
	*testing.T
	Installation
}

func newTrial(t *testing.T) trial {
	return trial{t, Installation{
		Path:         filepath.Join(t.TempDir(), "hooks.json"),
		EtaFolder:    t.TempDir(),
		Remove:       func(file *File) { file.RemoveHooks("agent") },
		DeleteIfMade: true,
	}}
}

func (t trial) write(path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (t trial) read() string {
	t.Helper()
	content, err := os.ReadFile(t.Path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (t trial) install(binary string) {
	t.Helper()
	hooks := Hooks{Agent: "agent", Events: []string{"Stop", "SessionEnd"}}
	changed, err := t.Install(func(file *File) error { return file.AddHooks(hooks, binary) })
	if err != nil || !changed {
		t.Fatalf("install gave %v, %v", changed, err)
	}
}

func (t trial) uninstall() {
	t.Helper()
	removed, err := t.Uninstall()
	if err != nil || !removed {
		t.Fatalf("uninstall gave %v, %v", removed, err)
	}
}

func TestUninstallGivesBackTheSameBytes(test *testing.T) {
	t := newTrial(test)
	for _, before := range []string{
		"", "\n", "\ufeff", "{}", "{}\n", "{ }\n", "{\r\n}", `{"hooks":{}}`, `{"hooks":{"Stop":[]}}`,
		"{\n\t\"a\": 1,\n\t\"hooks\": {\"Stop\": [ ], \"Other\": [], \"SessionEnd\": []}\n}\n",
		`{"hooks":{"Stop":[{"hooks":[{"command":"chime"}]}]}}`,
	} {
		t.write(t.Path, before)
		t.install("/old/eta")
		t.install("/new/eta")
		t.uninstall()
		if after := t.read(); after != before {
			t.Errorf("%q came back as %q", before, after)
		}
	}
}

func TestUninstallDeletesOnlyAFileThatInstallMade(test *testing.T) {
	t := newTrial(test)
	t.install("/old/eta")
	t.install("/new/eta")
	t.uninstall()
	if _, err := os.Stat(t.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("the file is still there: %v", err)
	}

	// The user deletes the file that install made, and starts their own.
	t.install("/eta")
	t.write(t.Path, "{}\n")
	t.install("/eta")
	t.uninstall()
	if after := t.read(); after != "{}\n" {
		t.Errorf("the user's file is now %q", after)
	}
}

func TestUninstallKeepsLaterEdits(test *testing.T) {
	t := newTrial(test)
	t.install("/eta")
	t.write(t.Path, strings.Replace(t.read(), "{", `{"mine": 1,`, 1))
	t.uninstall()
	if after := t.read(); after != "{\"mine\": 1\n}\n" {
		t.Errorf("uninstall left %q", after)
	}
}

func TestUninstallPassesOverADamagedNote(test *testing.T) {
	for _, note := range []string{"", "[", `{"sha256":"` + digest([]byte("{}\n")) + `","from":-1,"to":99}`} {
		t := newTrial(test)
		t.install("/eta")
		t.write(t.notePath(), note)
		t.uninstall()
		if after := t.read(); after != "{}\n" {
			t.Errorf("with the note %q, uninstall left %q", note, after)
		}
	}
}

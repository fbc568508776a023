//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeInstallFromAMovedBinary(t *testing.T) {
	home := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(input string, argv ...string) (string, error) {
		command := exec.Command(argv[0], argv[1:]...)
		command.Env = []string{
			"PATH=/usr/bin:/bin",
			"HOME=" + home,
			"ETA_HOME=" + filepath.Join(home, "eta"),
			"CLAUDE_CONFIG_DIR=" + home,
			"CLAUDE_PROJECT_DIR=" + filepath.Join(home, "shop"),
		}
		command.Stdin = strings.NewReader(input)
		output, err := command.CombinedOutput()
		return string(output), err
	}
	eta, err := exec.LookPath("eta")
	check(err)
	etaIn := func(folder string) string {
		check(os.MkdirAll(filepath.Join(home, folder), 0o700))
		check(os.Link(eta, filepath.Join(home, folder, "eta")))
		return filepath.Join(home, folder, "eta")
	}
	const mine = "\ufeff{\r\n\t\"statusLine\": {\"type\": \"command\", \"refreshInterval\": 9, \"command\": " +
		"\"echo \\\"it's\\\" # mine\"}\r\n}"
	dotfile := filepath.Join(home, "dotfile.json")
	check(os.WriteFile(dotfile, []byte(mine), 0o600))
	check(os.Chmod(dotfile, 0o640))
	check(os.Symlink(dotfile, filepath.Join(home, "settings.json")))

	if output, err := run("", etaIn("go-build12/b001/exe"), "install", "claude-code"); err == nil || !strings.Contains(output, "go run") {
		t.Errorf("a binary of go run's gave %q", output)
	}
	old := etaIn("old")
	for _, binary := range []string{old, etaIn("Ann's $HOME; tools")} {
		_, err := run("", binary, "install", "claude-code")
		check(err)
	}
	check(os.Remove(old))

	text, err := os.ReadFile(dotfile)
	check(err)
	var settings struct {
		StatusLine struct{ Command string }
		Hooks      map[string][]struct{ Hooks []struct{ Command string } }
	}
	check(json.Unmarshal(text[len("\ufeff"):], &settings))
	groups := settings.Hooks["UserPromptSubmit"]
	if len(groups) != 1 {
		t.Fatalf("two installs gave %s", text)
	}
	const input = `{"session_id":"s1","hook_event_name":"UserPromptSubmit"}`
	_, err = run(input, "sh", "-c", groups[0].Hooks[0].Command)
	check(err)
	if line, _ := run(input, "sh", "-c", settings.StatusLine.Command); !strings.HasPrefix(line, "it's\nshop ") {
		t.Errorf("the installed status line is %q", line)
	}

	_, err = run("", eta, "uninstall", "claude-code")
	check(err)
	text, err = os.ReadFile(dotfile)
	check(err)
	info, err := os.Stat(dotfile)
	check(err)
	if string(text) != mine || info.Mode() != 0o640 {
		t.Errorf("uninstall left %q with mode %v", text, info.Mode())
	}
}

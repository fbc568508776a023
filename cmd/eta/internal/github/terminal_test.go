package github_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestLeavingTheViewEarlyIsNotGreen(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	s := newStandIn(t)
	s.putHistory("ci.yml", 1, 3, pipeline)
	s.put(midway)

	t.Setenv("SHELL", "/bin/sh")
	tmux := func(arguments ...string) string {
		// A socket's path must be short, so it is relative.
		own := []string{"-u", "-S", "./tmux", "-f", "/dev/null"}
		output, _ := exec.Command("tmux", append(own, arguments...)...).CombinedOutput() // await shows a fault
		return string(output)
	}
	await := func(text string) {
		t.Helper()
		for start := time.Now(); !strings.Contains(tmux("capture-pane", "-p"), text); time.Sleep(50 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Fatalf("%q did not appear:\n%s", text, tmux("capture-pane", "-p"))
			}
		}
	}
	tmux("new-session", "-d", "-x", "40", "-y", "24", "eta gh --now "+noon.Format(time.RFC3339)+`; echo "exit $?"; read line`)
	defer tmux("kill-server")

	await("1 of 4 done")
	await("test (mac)")
	tmux("send-keys", "q")
	await("exit 1")
}

//go:build linux

package scene

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var (
	etaProgram         = flag.String("eta", "", "the eta to test; without it the scenes are skipped")
	claudeProgram      = flag.String("claude", "", "the current Claude Code")
	olderClaudeProgram = flag.String("older-claude", "", "the oldest Claude Code that eta supports")
	codexProgram       = flag.String("codex", "", "Codex")
	saveFolder         = flag.String("save", "", "record each scene that passes in this folder")
	isolated           = flag.Bool("isolated", false, "this process is a scene's own, inside its namespaces")
)

const systemPath = "/usr/sbin:/usr/bin:/sbin:/bin"

// isolate runs the test again in a process with no network but loopback and an empty environment, and calls play there.
// That process has its own process ids too, so nothing that an agent starts can outlive the scene.
func isolate(t *testing.T, play func()) {
	if *etaProgram == "" {
		t.Skip("run the scenes with tools/scenes")
	}
	if *isolated {
		requireIsolation(t)
		play()
		return
	}
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	command := exec.Command("unshare", "--net", "--pid", "--kill-child", "--mount-proc",
		"bash", "-c", `ip link set lo up && "$@"; exit`, "bash", // bash stays, to reap orphans
		self, "-isolated", "-test.v", "-test.timeout=10m", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$",
		"-eta", *etaProgram, "-claude", *claudeProgram, "-older-claude", *olderClaudeProgram, "-codex", *codexProgram,
		"-save", *saveFolder)
	command.Env = []string{"PATH=" + systemPath}
	output, err := command.CombinedOutput()
	t.Logf("\n%s", output)
	must(t, err)
}

func requireIsolation(t *testing.T) {
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, found := range interfaces {
		if found.Flags&net.FlagLoopback == 0 && found.Flags&net.FlagUp != 0 {
			t.Fatalf("refusing to start an agent that could reach a network through %s: use tools/scenes", found.Name)
		}
	}
	if _, inherited := os.LookupEnv("HOME"); inherited {
		t.Fatal("refusing to start an agent from somebody's environment: use tools/scenes")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

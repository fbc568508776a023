//go:build linux

package termux

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const linker, eta = "/apex/com.android.runtime/bin/linker64", "/usr/bin/eta"

// newPrefix makes a Termux prefix with these files, which can be run.
func newPrefix(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("TERMUX__PREFIX", folder)
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestArgumentsAndProgram(t *testing.T) {
	for _, c := range []struct{ name, executable, kernel, reported, want string }{
		{"direct", eta, "eta writer 14", "eta writer 14", "eta writer 14"},
		{"direct and bare", eta, "eta", "eta", "eta"},
		{"direct, first argument eaten", eta, "eta writer 14", "eta 14", "eta writer 14"},
		{"direct, path inserted", eta, "eta " + eta + " writer", "eta " + eta + " writer", "eta writer"},
		{"direct, a lane like a path", eta, "eta /ci 3", "eta /ci 3", "eta /ci 3"},
		{"linker", linker, "eta " + eta + " writer 14", "eta " + eta + " writer 14", "eta writer 14"},
		{"linker and bare", linker, "eta " + eta, "eta " + eta, "eta"},
		{"linker, path already dropped", linker, "eta " + eta + " writer", "eta writer", "eta writer"},
		{"linker, arguments shifted", linker, "eta " + eta + " writer", eta + " writer", "eta writer"},
		{"linker, path typed too", linker, "eta " + eta + " " + eta, "eta " + eta, "eta " + eta},
		{"32-bit linker", "/system/bin/linker", "eta " + eta + " a", "eta " + eta + " a", "eta a"},
		{"an old kernel cuts the line", linker, "eta " + eta + " wri", "eta " + eta + " writer 14", "eta writer 14"},
	} {
		l := launch{c.executable, strings.Fields(c.kernel)}
		if got := strings.Join(l.arguments(strings.Fields(c.reported)), " "); got != c.want || l.program() != eta {
			t.Errorf("%s: got %q and %s, want %q and %s", c.name, got, l.program(), c.want, eta)
		}
	}
}

func TestLaunchIsTheKernels(t *testing.T) {
	if l := thisLaunch(); !slices.Equal(l.argv, os.Args) || l.byLinker() {
		t.Errorf("got %q, want %q", l, os.Args)
	}
}

func TestChildrenStartThroughTheShell(t *testing.T) {
	folder := newPrefix(t, map[string]string{
		"bin/sh":   "#!/bin/sh\nprintf 'shell '; exec /bin/sh \"$@\"",
		"linker64": "#!/bin/sh\nprintf 'linker '; exec \"$@\"",
		"a b":      `printf '[%s]' "$$" "$@"; exit 3`, // with no #! line, only a shell can start it
	})
	for executable, route := range map[string]string{eta: "shell ", filepath.Join(folder, "linker64"): "linker shell "} {
		command := exec.Command(filepath.Join(folder, "a b"), "", "$HOME *", "-c")
		launch{executable, []string{"eta", eta}}.prepare(command)
		output, err := command.Output()
		if command.ProcessState.ExitCode() != 3 {
			t.Fatal(err)
		}
		if want := fmt.Sprintf("%s[%d][][$HOME *][-c]", route, command.Process.Pid); string(output) != want {
			t.Errorf("got %s, want %s", output, want)
		}
	}
}

func TestChildrenStartDirectlyOutsideTermux(t *testing.T) {
	newPrefix(t, nil)
	command := exec.Command("/system/bin/ls", "-l")
	launch{eta, nil}.prepare(command)
	if command.String() != "/system/bin/ls -l" {
		t.Error(command)
	}
}

func TestHome(t *testing.T) {
	t.Setenv("TERMUX__PREFIX", "")
	for home, want := range map[string]string{"": "/data/data/com.termux/files/home", "/mine": "/mine"} {
		t.Setenv("HOME", home)
		supplyHome()
		if got := os.Getenv("HOME"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNameServersComeFromTermux(t *testing.T) {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	_, port, _ := net.SplitHostPort(server.LocalAddr().String())

	newPrefix(t, nil)
	if _, err := dialNameServer(t.Context(), "udp", "127.0.0.1:"+port); err == nil || !strings.Contains(err.Error(), "pkg install") {
		t.Errorf("with no file: %v", err)
	}
	folder := newPrefix(t, map[string]string{"etc/resolv.conf": "# nameserver ::1\nnameserver\nnameserver typo\n\tnameserver 127.0.0.1"})
	if got := nameServers(filepath.Join(folder, "etc/resolv.conf")); !slices.Equal(got, []string{"127.0.0.1"}) {
		t.Fatal(got)
	}
	conn, err := dialNameServer(t.Context(), "udp", "[::1]:"+port)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if conn.RemoteAddr().String() != server.LocalAddr().String() {
		t.Errorf("dialled %s, want %s", conn.RemoteAddr(), server.LocalAddr())
	}
}

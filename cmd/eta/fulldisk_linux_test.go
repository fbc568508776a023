package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// onSmallDisk runs the calling test again in a private mount namespace. There it gives a tmpfs of 1 MiB;
// here, once that run has ended, it gives "".
func onSmallDisk(t *testing.T) string {
	const cannotMount = "cannot mount a tmpfs"
	if disk := os.Getenv("ETA_TEST_DISK"); disk != "" {
		if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"); err != nil {
			t.Fatal(cannotMount, err)
		}
		return disk
	}
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), "ETA_TEST_DISK="+t.TempDir())
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	if again.ProcessState == nil || strings.Contains(string(output), cannotMount) {
		t.Skipf("this system gives no private mount namespace: %v %s", err, output)
	} else if err != nil {
		t.Fatalf("%s", output)
	}
	return ""
}

func wantRefusal(t *testing.T, want string, args ...string) {
	t.Helper()
	if output, err := exec.Command("eta", args...).CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
		t.Errorf("eta %v: got %v and %q, want a refusal with %q", args, err, output, want)
	}
}

func TestFullDisk(t *testing.T) {
	disk := onSmallDisk(t)
	if disk == "" {
		return
	}
	eta, filler := liveEta(t), filepath.Join(disk, "filler")
	// `eta record` leaves its run in the main file, and `eta run` in the write-ahead log.
	for _, first := range [][]string{{"record", "kept", "1m"}, {"run", "--lane", "kept", "true"}} {
		home := filepath.Join(disk, first[0])
		t.Setenv("ETA_HOME", home)
		eta("config", "keep_runs", "50")
		id := eta("live", "start", "--lane", "going")
		eta(first...)
		before := eta("export")
		_ = os.Remove(filepath.Join(home, "data.db-shm")) // if there is one: even a reader now needs room
		if err := os.WriteFile(filler, make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk did not fill:", err)
		}

		wantRefusal(t, "free some space", "record", "lost", "1m")
		wantRefusal(t, "free some space", "import", "../../testdata/sample-runs.csv", "--now", "2027-01-05T12:00:00Z")
		wantRefusal(t, "free some space", "live", "start")
		wantRefusal(t, "free some space", "live", "finish", id)
		wantRefusal(t, "no space left", "config", "keep_runs", "1")
		if got := eta("run", "echo", "it ran"); !strings.Contains(got, "it ran") || strings.Count(got, "warning") != 1 {
			t.Errorf("eta run gave %q", got)
		}
		if eta("export") != before || eta("config", "keep_runs") != "50" || !strings.Contains(eta("kept", "3"), "9 in 10") ||
			!strings.Contains(eta("watch"), "going") {
			t.Error("what was stored cannot be read on a full disk")
		}
		for _, format := range []string{"", "--json"} {
			output, err := exec.Command("sh", "-c", `eta export $1 > "$0"`, filepath.Join(disk, "export"), format).CombinedOutput()
			if err == nil || !strings.Contains(string(output), "no space left") {
				t.Errorf("an export %s to the full disk gave %v and %q", format, err, output)
			}
		}

		// With a little room, an import fails partway.
		if err := os.Truncate(filler, 700<<10); err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(t.TempDir(), "runs.csv")
		if err := os.WriteFile(file, []byte(inventedRuns(20_000)), 0o600); err != nil {
			t.Fatal(err)
		}
		eta("config", "keep_runs", "20000")
		wantRefusal(t, "nothing was imported", "import", file)

		if err := os.Remove(filler); err != nil {
			t.Fatal(err)
		}
		eta("live", "finish", id)
		if eta("export", "kept") != before || strings.Count(eta("export"), "\n") != 2 {
			t.Errorf("afterwards the store has:\n%s", eta("export"))
		}
		if err := os.RemoveAll(home); err != nil {
			t.Fatal(err)
		}
	}
}

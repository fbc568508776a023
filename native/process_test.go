//go:build linux || darwin

package native_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const nobody = 65534

// TestChild is the other process in the tests below.
func TestChild(t *testing.T) {
	job := os.Getenv("ETA_TEST_JOB")
	if job == "" {
		t.Skip("runs only as a child process")
	}
	host := open(t, native.Options{StoreWait: time.Minute})
	switch job {
	case "read-only":
		if os.Getuid() == 0 { // permissions do not bind root
			check(t, syscall.Setuid(nobody))
		}
		if got := stored(t, host); len(got) != 1 {
			t.Fatal(got)
		}
		wantError(t, host.AppendRun(run("a", 2, "")), host.StorePath(), "read-only")
	case "full":
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100_000, Max: 100_000}))
		_, err := host.Import([]hostabi.Runs{shuffled(10_000, 5)}, nil)
		wantError(t, err, host.StorePath(), "is full")
	default:
		count, err := strconv.Atoi(job)
		check(t, err)
		_, err = io.ReadAll(os.Stdin) // the starting signal
		check(t, err)
		for i := range count {
			check(t, host.AppendRun(run("a", float64(i), "")))
			fmt.Println("stored")
			stored(t, host)
		}
	}
}

func child(job string) *exec.Cmd {
	command := exec.Command(os.Args[0], "-test.run=^TestChild$")
	command.Env = append(os.Environ(), "ETA_TEST_JOB="+job)
	return command
}

func runChild(t *testing.T, job string) {
	if output, err := child(job).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestSixteenProcessesCreateOneStore(t *testing.T) {
	host := freshHost(t)
	waiting, start, err := os.Pipe()
	check(t, err)
	defer waiting.Close()
	var children []*exec.Cmd
	for range 16 {
		command := child("4")
		command.Stdin, command.Stdout = waiting, &strings.Builder{}
		check(t, command.Start())
		children = append(children, command)
	}
	check(t, start.Close())
	for _, command := range children {
		if err := command.Wait(); err != nil {
			t.Error(err, command.Stdout)
		}
	}
	if got := len(stored(t, host)); got != 64 {
		t.Fatal(got)
	}
}

func TestKillLosesNoAcknowledgedRun(t *testing.T) {
	host := freshHost(t)
	for round := range 6 {
		before := len(stored(t, host))
		command := child("1000")
		output, err := command.StdoutPipe()
		check(t, err)
		check(t, command.Start())
		acknowledged := 0
		for lines := bufio.NewScanner(output); lines.Scan() && lines.Text() == "stored"; {
			acknowledged++
			if acknowledged == 2 {
				time.Sleep(time.Duration(round) * time.Millisecond) // so that it dies at differing points
				check(t, command.Process.Kill())
			}
		}
		wantError(t, command.Wait(), "killed")
		if got := len(stored(t, host)) - before; got < acknowledged {
			t.Fatal(got, "stored of", acknowledged)
		}
	}
}

func TestReadOnlyStore(t *testing.T) {
	for _, folderMode := range []os.FileMode{0o555, 0o777} {
		host := freshHost(t)
		check(t, host.AppendRun(run("a", 1, "")))
		folder := filepath.Dir(host.StorePath())
		t.Cleanup(func() { check(t, os.Chmod(folder, 0o700)) })
		check(t, os.Chmod(host.StorePath(), 0o444))
		check(t, os.Chmod(folder, folderMode))
		check(t, os.Chmod(filepath.Dir(folder), 0o755))
		check(t, os.Chmod(filepath.Dir(filepath.Dir(folder)), 0o755))
		runChild(t, "read-only")
	}
}

func TestReadOnlyStoreOfAnOlderFormatWithItsLogFiles(t *testing.T) {
	host := freshHost(t)
	folder := filepath.Dir(host.StorePath())
	check(t, os.MkdirAll(folder, 0o755))
	script(t, host.StorePath(), earlyHermesFile)
	stored(t, host) // a reader leaves the -wal and -shm files behind
	t.Cleanup(func() { check(t, os.Chmod(folder, 0o700)) })
	for _, suffix := range []string{"", "-wal", "-shm"} {
		check(t, os.Chmod(host.StorePath()+suffix, 0o444))
	}
	check(t, os.Chmod(folder, 0o555))
	check(t, os.Chmod(filepath.Dir(folder), 0o755))
	check(t, os.Chmod(filepath.Dir(filepath.Dir(folder)), 0o755))
	runChild(t, "read-only")
}

func TestFullDiskLosesNothing(t *testing.T) {
	host := freshHost(t)
	check(t, host.AppendRun(run("a", 1, "")))
	runChild(t, "full")
	if got := stored(t, host); len(got) != 1 {
		t.Fatal(len(got))
	}
}

func TestFilesArePrivate(t *testing.T) {
	host := freshHost(t)
	check(t, host.SetSetting("keep_runs", "9"))
	folder := filepath.Dir(host.StorePath())
	_, err := host.Import([]hostabi.Runs{shuffled(1, 1)}, func(done, _ int) {
		if done == 0 {
			return
		}
		for _, name := range []string{".", "settings.json", "data.db", "data.db-wal"} {
			if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
				t.Error(name, info, err)
			}
		}
	})
	check(t, err)
}

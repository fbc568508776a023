//go:build unix

package store

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/eta/eta/hostabi"
)

// rerunAsOrdinaryUser reports that the test has run in another process, because permissions do not bind root.
func rerunAsOrdinaryUser(t *testing.T) bool {
	if os.Geteuid() != 0 {
		return false
	}
	const nobody = 65534
	folder, err := os.MkdirTemp("", "eta-user") // unlike t.TempDir, it has no parent that is closed to others
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	self, err := os.Executable()
	check(t, err)
	program, err := os.ReadFile(self)
	check(t, err)
	copied := filepath.Join(folder, "test")
	check(t, os.WriteFile(copied, program, 0o755))
	check(t, os.Chown(folder, nobody, nobody))

	command := exec.Command(copied, "-test.run=^"+t.Name()+"$")
	command.Dir = folder
	command.Env = []string{"TMPDIR=" + folder}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return true
}

func forbidWrites(t *testing.T, folder string) {
	check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			return os.Chmod(path, 0o400)
		}
		t.Cleanup(func() { check(t, os.Chmod(path, 0o700)) })
		return os.Chmod(path, 0o500)
	}))
}

func TestReadOnlyFolderReadsWhole(t *testing.T) {
	if rerunAsOrdinaryUser(t) {
		return
	}
	second := runAt("a", 2)
	second.ID = "second"
	inTheLog := func(t *testing.T, s Store) {
		s.Hurried = true
		check(t, s.Append(second, keepAll, testNow))
	}
	for name, store := range map[string]func(*testing.T, Store){
		"in the main file": func(t *testing.T, s Store) { check(t, s.Append(second, keepAll, testNow)) },
		"beside an empty log": func(t *testing.T, s Store) {
			check(t, s.Append(second, keepAll, testNow))
			allRuns(t, s)
		},
		"in the log": inTheLog,
		"in a log without its index": func(t *testing.T, s Store) {
			inTheLog(t, s)
			check(t, os.Remove(s.Path+"-shm"))
		},
		"pending": func(t *testing.T, s Store) {
			_, err := s.spool(second, keepAll, testNow)
			check(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := storeWith(t, runAt("a", 1))
			store(t, s)
			forbidWrites(t, filepath.Dir(s.Path))
			wantRuns(t, s, runAt("a", 1), second)
			history, err := s.History(hostabi.RunsQuery{NamesOnly: true, Count: true})
			if err != nil || len(history.Lanes) != 1 || history.Lanes[0].Runs != 2 {
				t.Fatal(history, err)
			}
			if err := s.Append(runAt("a", 3), keepAll, testNow); err == nil || !strings.Contains(err.Error(), "read-only") {
				t.Fatal("a write gave:", err)
			}
		})
	}
}

package main

import (
	"bufio"
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	rootUser, hermesUser, otherUser = 0, 10000, 10001
	sharedGroup                     = 10000
	systemPython                    = "/usr/bin/python3"
)

// The board is invented.
const smallBoard = `PRAGMA journal_mode=wal;
CREATE TABLE tasks (id, title, assignee, status, priority, created_at, started_at, completed_at);
CREATE TABLE task_runs (id INTEGER PRIMARY KEY, task_id, profile, status, outcome, started_at, ended_at);
CREATE TABLE task_links (parent_id, child_id);`

const addTask = `INSERT INTO tasks VALUES (hex(randomblob(4)), 'a', 'default', 'ready', 0, 1, NULL, NULL)`

// account is a user's home folder, with Hermes in it.
type account struct {
	*testing.T
	folder, program string
}

// newAccount takes the program from ETA_TEST_PROGRAM if that is set, to try another build.
func newAccount(t *testing.T, user int) account {
	if _, err := os.Stat(systemPython); err != nil || os.Geteuid() != rootUser {
		t.Skip("needs root and Python")
	}
	top := t.TempDir()
	a := account{t, filepath.Join(top, "home"), filepath.Join(top, "eta")}
	program, err := exec.LookPath(cmp.Or(os.Getenv("ETA_TEST_PROGRAM"), "eta"))
	a.must(err)
	a.must(exec.Command("install", "-m755", program, a.program).Run())
	a.must(os.Chmod(filepath.Dir(top), 0o755))
	a.must(os.Chmod(top, 0o755))
	for _, folder := range []string{"", ".hermes", ".hermes/cron"} {
		a.must(os.Mkdir(a.path(folder), 0o700))
		a.must(os.Chown(a.path(folder), user, sharedGroup))
		a.must(os.Chmod(a.path(folder), 0o775))
	}
	a.sql(user, "kanban.db", smallBoard+addTask)
	return a
}

func (a account) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a account) path(name string) string { return filepath.Join(a.folder, name) }

func (a account) command(user int, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = a.folder
	command.Env = []string{"HOME=" + a.folder}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(user), Gid: sharedGroup}}
	return command
}

func (a account) eta(user int, want string, args ...string) {
	a.Helper()
	output, _ := a.command(user, a.program, args...).CombinedOutput()
	if !strings.Contains(strings.Join(strings.Fields(string(output)), " "), want) {
		a.Errorf("eta %v as %d lacks %q:\n%s", args, user, want, output)
	}
}

// python writes with C SQLite, as Hermes does.
func (a account) python(user int, database, script, then string) *exec.Cmd {
	program := "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.executescript(sys.argv[2]); " + then
	return a.command(user, systemPython, "-ISc", program, a.path(".hermes/"+database), script)
}

func (a account) sql(user int, database, script string) {
	a.Helper()
	if output, err := a.python(user, database, script, "c.close()").CombinedOutput(); err != nil {
		a.Fatalf("user %d cannot write %s: %s", user, database, output)
	}
}

func (a account) wantAllOwnedBy(user int) {
	a.Helper()
	a.must(filepath.Walk(a.folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != user {
			a.Errorf("%s is not user %d's", path, user)
		}
		return err
	}))
}

func TestUsersReadWithoutLeavingFiles(t *testing.T) {
	for _, users := range [][2]int{{hermesUser, rootUser}, {hermesUser, otherUser}, {rootUser, hermesUser}} {
		owner, reader := users[0], users[1]
		a := newAccount(t, owner)
		read := func(want string) {
			t.Helper()
			a.eta(reader, want, "doctor")
			a.wantAllOwnedBy(owner)
		}
		read("1 task and")

		running := a.python(owner, "kanban.db", addTask, "print(flush=True); sys.stdin.read(); os._exit(0)")
		input, err := running.StdinPipe()
		a.must(err)
		output, err := running.StdoutPipe()
		a.must(err)
		a.must(running.Start())
		_, err = bufio.NewReader(output).ReadByte()
		a.must(err)
		read("2 tasks")

		a.must(input.Close()) // it dies with the task still in the log
		a.must(running.Wait())
		read("2 tasks")
		a.must(os.Remove(a.path(".hermes/kanban.db-shm")))
		read("2 tasks")
		a.sql(owner, "kanban.db", addTask)
	}
}

func TestUsersKeepWhatRootInstalls(t *testing.T) {
	a := newAccount(t, hermesUser)
	a.eta(otherUser, "run eta as that user", "install", "hermes")
	a.eta(otherUser, "run eta as that user", "install", "codex")
	a.eta(rootUser, "Installed", "install", "hermes")
	a.eta(rootUser, "hooks.json", "install", "codex")
	a.eta(hermesUser, "settings.json", "install", "claude-code")
	settings := a.path(".claude/settings.json")
	a.must(os.Chmod(settings, 0o640))
	a.eta(rootUser, "settings.json", "uninstall", "claude-code")
	if info, err := os.Stat(settings); err != nil || info.Mode().Perm() != 0o640 {
		t.Error("the settings lost their mode:", info, err)
	}
	a.eta(rootUser, "build", "record", "build", "6m")
	a.eta(rootUser, "build", "history")
	hook := a.command(rootUser, a.program, "hook", "claude-code")
	hook.Stdin = strings.NewReader(`{"session_id": "s", "hook_event_name": "UserPromptSubmit"}`)
	a.must(hook.Run())
	a.wantAllOwnedBy(hermesUser)
	a.sql(hermesUser, "plugin-data/eta/data.db", "UPDATE runs SET ok = 0")
}

func TestUsersAreToldOfRootsFiles(t *testing.T) {
	a := newAccount(t, hermesUser)
	a.must(os.WriteFile(a.path(".hermes/kanban.db-shm"), nil, 0o644))
	a.must(os.MkdirAll(a.path(".hermes/plugin-data/eta"), 0o700))
	a.must(os.Mkdir(a.path(".codex"), 0o700))
	for _, name := range []string{".hermes/kanban.db-shm", ".hermes/plugin-data", ".codex"} {
		a.eta(hermesUser, "chown -hR 10000:10000 "+a.path(name)+"`", "doctor", "--json")
	}
}

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/sys/unix"
)

// Each control is followed by Z, which tells it from the codes that eta writes itself.
var controls = []string{"\x1b[2JZ", "\u009b2JZ", "\x1b]0;Z", "\aZ", "\u009d0;Z", "\rZ", "\nZ", "\bZ", "\x7fZ", "\u202eZ", "\u2066Z"}

// The name is also a spreadsheet formula.
var drivingName = "=Q" + strings.Join(controls, "")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// onTerminal runs eta with its output on a real terminal. If the command would stay, it is stopped once it has shown the name.
func onTerminal(stdin string, stays bool, args ...string) string {
	master := must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	defer master.Close()
	fd := int(master.Fd())
	must(0, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	must(0, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 900}))
	screen := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(fd, unix.TIOCGPTN))), os.O_RDWR|unix.O_NOCTTY, 0))
	command := exec.Command("eta", args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), screen, screen
	must(0, command.Start())
	screen.Close()
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	var shown string
	for buffer := make([]byte, 4096); ; {
		n, err := master.Read(buffer)
		shown += string(buffer[:n])
		if err != nil {
			_ = command.Wait() // some of the commands are meant to fail
			return shown
		}
		if stays && strings.Contains(shown, "=Q") {
			_ = command.Process.Signal(unix.SIGTERM)
		}
	}
}

func TestNamesCannotDriveTheTerminal(t *testing.T) {
	if _, err := os.Stat("/dev/ptmx"); err != nil {
		t.Skip(err)
	}
	eta, name, home := liveEta(t), drivingName, t.TempDir()
	quoted := string(must(json.Marshal(name)))
	t.Setenv("TERM", "xterm")
	t.Setenv("HERMES_HOME", home)
	board := must(sqlite3.Open(filepath.Join(home, "kanban.db")))
	must(0, board.Exec(string(must(os.ReadFile("../../testdata/hermes/kanban.sql")))+fmt.Sprintf(`
		UPDATE tasks SET title = %[1]s, assignee = %[1]s; UPDATE task_runs SET profile = %[1]s;
		INSERT INTO tasks (id, title, assignee, status) VALUES (%[1]s, %[1]s, %[1]s, 'blocked')`, sqlite3.Quote(name))))
	must(0, board.Close())
	must(0, os.MkdirAll(filepath.Join(home, "cron"), 0o700))
	must(0, os.MkdirAll(filepath.Join(home, "profiles", name), 0o700))
	must(0, os.WriteFile(filepath.Join(home, "cron", "jobs.json"), []byte(`{"jobs": [{"id": "00000000beef", "name": `+quoted+`}]}`), 0o600))
	ledger := must(sqlite3.Open(filepath.Join(home, "cron", "executions.db")))
	must(0, errors.Join(ledger.Exec(string(must(os.ReadFile("../../testdata/hermes/executions.sql")))), ledger.Close()))
	var runs string
	for i := range 40 {
		runs += fmt.Sprintf(`{"lane": %s, "started_at": %d, "duration_seconds": %d}`+"\n", quoted, 1_700_000_000+600*i, 60+i)
	}

	wantHarmless := func(stdin string, stays bool, args ...string) {
		t.Helper()
		shown := onTerminal(stdin, stays, args...)
		if !strings.Contains(strings.ToUpper(shown), "=Q") {
			t.Errorf("eta %q does not show the name: %q", args, shown)
		}
		for _, control := range controls {
			if strings.Contains(strings.ToUpper(shown), control) {
				t.Errorf("eta %q sends the terminal %q", args, control)
			}
		}
	}
	eta("live", "start", "--parent", eta("live", "start", "--lane", name), "--label", name)
	session := eta("live", "start", "--label", name)
	for _, args := range [][]string{
		{"import", "-"}, {"import", "-", "--lane-prefix", "other"}, {"record", name, "1m", "--id", name}, {}, {"history", name},
		{name, "3"}, {"estimate", "--runs", "-", "--remaining", "3"},
		{"backtest"}, {"export"}, {"live", "list"}, {"board", "--now", "1800000000"}, {"@" + name, "--now", "1800000000"},
		{"cron", name, "--now", "1800000000"},
		{"config", "model", name}, {"config"}, {"doctor", "--store", filepath.Join(home, name)},
		{name, "--item", name, "--timeline"},
		// Mistakes, most of which also name the nearest lane.
		{name + "x", "3"}, {"history", name + "x"}, {"export", name + "x"}, {"forget", name + "x"}, {"board", name}, {"import", name},
		{"live", name}, {"live", "finish", name}, {"config", name}, {"a", "3", "--by", name}, {"help", name},
	} {
		wantHarmless(runs, false, args...)
		wantHarmless(runs, false, append(args, "--json")...)
	}
	wantHarmless(`{"op": "history"}`, false, "rpc")
	wantHarmless(`{"session_id": "`+session+`"}`, false, "statusline")
	wantHarmless(`{"session_id": "`+session+`", "tasks": [{"id": "`+session+`", "description": `+quoted+`}]}`, false, "statusline",
		"--subagents")
	wantHarmless("", false, "live", "reset", "--lane", name)
	wantHarmless("", false, "run", name)
	wantHarmless("", true, "watch")
	if got := eta("run", "--lane", name, "true"); !strings.Contains(got, `=Q\x1b[2JZ`) || strings.ContainsAny(got, "\x1b\u009b\r\u202e") {
		t.Errorf("eta run logs %q", got)
	}
	if got := eta("__complete", "history", ""); got != "" {
		t.Errorf("completion offers %q", got)
	}

	// A file gets no escapes that an import would not undo.
	want := eta("export", "--json")
	for _, export := range []string{eta("export"), want} {
		folder := t.TempDir()
		file, store := filepath.Join(folder, "runs"), filepath.Join(folder, "copy.db")
		must(0, os.WriteFile(file, []byte(export), 0o600))
		eta("import", file, "--store", store)
		if got := eta("export", "--json", "--store", store); got != want {
			t.Errorf("imported back as\n%s\nwant\n%s", got, want)
		}
	}
	if export := eta("export"); strings.Contains(export, `"=`) || !strings.Contains(export, `"'=Q`) {
		t.Errorf("a cell is a formula: %q", export)
	}
	wantHarmless("", false, "forget", name)
}

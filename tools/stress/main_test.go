//go:build linux

// Package stress_test puts the real binary under faults and loads that are too slow for every test run
// (docs/install.md#faults). All its data is invented.
package stress_test

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

var (
	enabled = flag.Bool("stress", false, "run the slow tests and benchmarks")
	binary  string
)

func TestMain(m *testing.M) {
	if limit := os.Getenv("ETA_STRESS_CAP"); limit != "" {
		os.Exit(launch(must(strconv.ParseUint(limit, 10, 64)), os.Args[1:]))
	}
	flag.Parse()
	if !*enabled {
		fmt.Println("skipped without -stress")
		return
	}
	folder := must(os.MkdirTemp("", "eta-stress"))
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "eta")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "../../cmd/eta")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	m.Run()
}

// launch caps a command's memory and writes what it used to descriptor 3. It runs in a small process of
// its own, because Linux counts a parent's peak memory as its child's.
func launch(capMiB uint64, argv []string) int {
	command := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, capMiB<<10), "sh"}, argv...)...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	check(command.Start())
	go func() { _ = command.Process.Signal(<-stop) }()
	_ = command.Wait() // the exit code is passed on
	state := command.ProcessState
	fmt.Fprintln(os.NewFile(3, "usage"), int64(state.UserTime()+state.SystemTime()), state.SysUsage().(*syscall.Rusage).Maxrss)
	return state.ExitCode()
}

// check is for the tests' own plumbing, which is not expected to fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// home is a scratch folder that is both the user's home and eta's folder.
type home struct {
	testing.TB
	folder string
	capMiB int
}

func newHome(t testing.TB, capMiB int) home { return home{t, t.TempDir(), capMiB} }

func (h home) path(name string) string { return filepath.Join(h.folder, name) }

func (h home) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	// The runtime's own memory grows with the number of processors, and counts against the cap.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.folder, "ETA_HOME=" + h.folder, "TZ=UTC", "GOMAXPROCS=2"}
	command.Dir = h.folder
	return command
}

// eta runs a command that must succeed.
func (h home) eta(stdin string, args ...string) string {
	h.Helper()
	command := h.command(args...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	if err != nil {
		h.Fatalf("eta %.200q: %v: %.500s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

type usage struct {
	cpu     time.Duration
	peakKiB int64
}

func (u usage) milliseconds() float64 { return u.cpu.Seconds() * 1000 }
func (u usage) mebibytes() float64    { return float64(u.peakKiB) / 1024 }

// capped prepares a command under the memory cap. used may be called once it has ended.
func (h home) capped(args ...string) (command *exec.Cmd, used func() usage) {
	command, report := h.command(args...), must(os.CreateTemp(h.folder, "usage"))
	command.Path, command.Args = must(os.Executable()), append([]string{"launch"}, command.Args...)
	command.Env, command.ExtraFiles = append(command.Env, fmt.Sprint("ETA_STRESS_CAP=", h.capMiB)), []*os.File{report}
	return command, func() (u usage) {
		defer report.Close()
		must(fmt.Fscan(bytes.NewReader(must(os.ReadFile(report.Name()))), &u.cpu, &u.peakKiB))
		return u
	}
}

func (h home) measure(stdin io.Reader, args ...string) (output string, _ usage, _ error) {
	command, used := h.capped(args...)
	command.Stdin = stdin
	printed, err := command.CombinedOutput()
	return string(printed), used(), err
}

// serve starts a server on a free loopback port.
func (h home) serve() (url string, stop func() usage) {
	command, used := h.capped("serve", "--listen", "0")
	output := must(command.StdoutPipe())
	check(command.Start())
	h.Cleanup(func() { _ = command.Process.Signal(syscall.SIGTERM) })
	return strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n'))), func() usage {
		check(command.Process.Signal(syscall.SIGTERM))
		if err := command.Wait(); err != nil {
			h.Fatal("eta serve:", err)
		}
		return used()
	}
}

func (h home) database(name string) *sqlite3.Conn {
	conn := must(sqlite3.Open(h.path(name)))
	h.Cleanup(func() { conn.Close() })
	return conn
}

// board makes open tasks for ten assignees, a quarter of them behind another, and attempts of which one in ten failed.
func (h home) board(tasks, attempts int) {
	for i := range 10 {
		profile := h.path(fmt.Sprint(".hermes/profiles/baker", i))
		check(os.MkdirAll(profile, 0o700))
		check(os.WriteFile(filepath.Join(profile, "config.yaml"), nil, 0o600))
	}
	check(h.database(".hermes/kanban.db").Exec(string(must(os.ReadFile("../../testdata/hermes/kanban.sql"))) + fmt.Sprintf(`
		DELETE FROM tasks; DELETE FROM task_links; DELETE FROM task_runs;
		CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT max(%[1]d, %[2]d)) SELECT i FROM n;
		INSERT INTO tasks (id, title, assignee, status) SELECT 't' || i, 'Loaf ' || i, 'baker' || (i %% 10), 'todo' FROM n WHERE i < %[1]d;
		INSERT INTO task_links SELECT 't' || (i - 1), 't' || i FROM n WHERE i < %[1]d AND i %% 4 = 1;
		INSERT INTO task_runs (task_id, profile, outcome, started_at, ended_at) SELECT 't' || (i %% %[1]d), 'baker' || (i %% 10),
			iif(i / 10 %% 10 = 5, 'crashed', 'completed'),
			1700000000 - 30 * i, 1700000120 - 30 * i + i * 7919 %% 600 FROM n WHERE i < %[2]d`, tasks, attempts)))
}

const header = "lane,started_at,duration_seconds,success\n"

// runsFile deals runs out to lanes named l0, l1 and so on.
func runsFile(lanes, runs int) string {
	file := []byte(header)
	for i := range runs {
		file = fmt.Appendf(file, "l%d,%d,%d,%t\n", i%lanes, 1_700_000_000-60*i, 200+i*7919%300, i%11 != 4)
	}
	return string(file)
}

// numbered joins count copies of a format that takes the copy's number.
func numbered(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

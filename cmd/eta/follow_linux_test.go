package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// pane is a real terminal, in a tmux server and a folder of its own.
type pane struct {
	t      *testing.T
	socket string
}

func openPane(t *testing.T, columns int) pane {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	t.Chdir(t.TempDir())
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	t.Setenv("CI", "")
	t.Setenv("TZ", "UTC")
	p := pane{t, filepath.Join(t.TempDir(), "tmux")}
	p.tmux("new-session", "-d", "-x", strconv.Itoa(columns), "-y", "24", "sh")
	t.Cleanup(func() { p.tmux("kill-server") })
	return p
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	output, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %v: %v: %s", args, err, output)
	}
	return string(output)
}

func (p pane) run(line string) { p.tmux("send-keys", line, "Enter") }

// await waits until the screen matches every pattern.
func (p pane) await(patterns ...string) {
	p.t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for {
		screen, missing := p.tmux("capture-pane", "-p"), ""
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)" + pattern).MatchString(screen) {
				missing = pattern
			}
		}
		if missing == "" {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("the screen never showed %s:\n%s", missing, screen)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (p pane) appendTo(name, text string) {
	p.t.Helper()
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		p.t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		p.t.Fatal(err)
	}
}

const logHeader = "item,started_at,duration_seconds,success\n"

// logRows are invented one-minute tasks on two workers, of which the fourth fails.
func logRows(began time.Time, from, to int) string {
	var rows strings.Builder
	for i := from; i < to; i++ {
		started := began.Add(time.Duration(i/2) * time.Minute)
		fmt.Fprintf(&rows, "task-%d,%s,60,%t\n", i, started.Format(time.RFC3339), i != 3)
	}
	return rows.String()
}

func TestFollowingALogAt40Columns(t *testing.T) {
	p := openPane(t, 40)
	began := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	p.appendTo("eval.csv", logHeader+logRows(began, 0, 10))
	p.run(`eta watch eval.csv --total 12 --now 2027-01-05T12:06:00Z --by 13:00 --notify 'echo "told $ETA_EVENT $ETA_DONE"'; echo "exit $?"`)
	p.await(`^█+░+ \d+% by time$`, `^10 of 12 done, 1 failed`, `^Even odds  12:\d\d.* PM, `, `^9 in 10    12:\d\d.* PM, `,
		`^Chance by 1:00 PM: .*%$`, `^2 running, the longest for 1 min$`, `^q quits`)

	last := logRows(began, 11, 12)
	p.appendTo("eval.csv", logRows(began, 10, 11)+last[:len(last)-8])
	p.await(`^11 of 12 done`)
	p.appendTo("eval.csv", last[len(last)-8:])
	p.await(`^12 of 12 done, 1 failed\.$`, `^told \w+ 12$`, `^exit 0$`)
}

func TestAStuckItemIsShownAndToldOnce(t *testing.T) {
	p := openPane(t, 40)
	began := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	p.appendTo("before.csv", logHeader+logRows(began.AddDate(0, 0, -1), 0, 12))
	p.appendTo("eval.csv", logHeader+logRows(began, 0, 11))
	p.run(`eta watch eval.csv --runs before.csv --total 12 --now 2027-01-05T12:45:00Z ` +
		`--notify 'echo "$ETA_EVENT $ETA_ITEM" >> told'; cat told`)
	p.await(`^! task-11 +40 min +1 min$`, `^! is far past its usual length$`)
	p.tmux("send-keys", "q")
	p.await(`^11 of 12 done`, `^stuck task-11\n[^s]`)
}

func TestTheListAndTheFooterFit40Columns(t *testing.T) {
	p := openPane(t, 40)
	p.run(`for i in 1 2 3 4 5 6; do eta record build ${i}0m; done; clear; eta run --lane build -- eta watch`)
	p.await(`^build +~\d+m`, `q quits`)
	p.tmux("send-keys", "q")
	p.run(`clear; eta run --lane build --by 5m -- sleep 60`)
	p.await(`^eta ~\d+m.*%`)
}

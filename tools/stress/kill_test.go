//go:build linux

package stress_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const (
	workers, rounds = 32, 20
	importedRuns    = 50
)

// brawl is a store that many processes use at once. Each write has a lane of its own.
type brawl struct {
	home
	killed, finished atomic.Int64
	// acknowledged holds the lanes whose writer exited with 0.
	acknowledged sync.Map
}

// worker kills about half of its commands, at any point up to the time that its last whole one took.
type worker struct {
	*brawl
	random *rand.Rand
	usual  time.Duration
}

func (w *worker) try(stdin string, args ...string) (output string, finished bool) {
	command, printed, began := w.command(args...), &strings.Builder{}, time.Now()
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), printed, printed
	check(command.Start())
	if w.random.IntN(2) == 0 {
		defer time.AfterFunc(time.Duration(w.random.Float64()*float64(w.usual)), func() { _ = command.Process.Kill() }).Stop()
	}
	switch err := command.Wait(); {
	case err == nil:
		w.usual = time.Since(began)
		w.finished.Add(1)
		return strings.TrimSpace(printed.String()), true
	case command.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL:
		w.killed.Add(1)
	default:
		w.Errorf("eta %v: %v: %s", args, err, printed)
	}
	return "", false
}

func (w *worker) write(name string) {
	var lane string
	var done bool
	switch w.random.IntN(3) {
	case 0:
		lane = "record-" + name
		_, done = w.try("", "record", lane, "1m")
	case 1:
		lane = "import-" + name
		_, done = w.try(runsFile(1, importedRuns), "import", "-", "--lane", lane)
	default:
		lane = "live-" + name
		if id, started := w.try("", "live", "start", "--lane", lane); started {
			_, done = w.try("", "live", "finish", id)
		}
	}
	if done {
		w.acknowledged.Store(lane, true)
	}
}

func (w *worker) read() {
	if others := [][]string{{"history"}, {"live", "list"}, {"record-0-0", "3"}}; w.random.IntN(2) == 0 {
		w.try("", others[w.random.IntN(len(others))]...)
		return
	}
	due := w.lanesDue()
	if export, done := w.try("", "export"); done {
		w.wantWhole(export, due)
	}
}

func (b *brawl) lanesDue() (lanes []string) {
	for lane := range b.acknowledged.Range {
		lanes = append(lanes, lane.(string))
	}
	return lanes
}

// wantWhole checks that the due writes are in an export, and that no write is there in part or twice.
func (b *brawl) wantWhole(export string, due []string) {
	counts := map[string]int{}
	for _, row := range strings.Split(export, "\n")[1:] {
		lane, _, _ := strings.Cut(row, ",")
		counts[lane]++
	}
	for _, lane := range due {
		if counts[lane] == 0 {
			b.Errorf("%s was acknowledged and is lost", lane)
		}
	}
	for lane, count := range counts {
		want := 1
		if strings.HasPrefix(lane, "import") {
			want = importedRuns
		}
		if count != want {
			b.Errorf("%s has %d runs, want %d", lane, count, want)
		}
	}
}

func TestKilledWritersAndReadersLoseNothing(t *testing.T) {
	b := &brawl{home: newHome(t, 0)}
	var group sync.WaitGroup
	for i := range 2 * workers {
		w := worker{b, rand.New(rand.NewPCG(1, uint64(i))), 100 * time.Millisecond}
		group.Go(func() {
			for round := range rounds {
				if i < workers {
					w.write(fmt.Sprintf("%d-%d", i, round))
				} else {
					w.read()
				}
			}
		})
	}
	group.Wait()

	due := b.lanesDue()
	b.wantWhole(b.eta("", "export"), due)
	b.eta("", "doctor") // which fails on a damaged session
	verdict, _, err := b.database("data.db").Prepare("PRAGMA integrity_check")
	check(err)
	defer verdict.Close()
	if !verdict.Step() || verdict.ColumnText(0) != "ok" {
		t.Error("the store is damaged:", verdict.ColumnText(0), verdict.Err())
	}
	if b.killed.Load() == 0 || len(due) == 0 {
		t.Error("the test needs both kills and acknowledged writes")
	}
	t.Logf("%d processes killed, %d finished, %d writes acknowledged", b.killed.Load(), b.finished.Load(), len(due))
}

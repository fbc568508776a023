package logwatch

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

const (
	header = "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n"
	epoch  = 1741080000
)

// rows are invented jobs on 8 workers, from and to a Seq.
func rows(from, to int, command string) string {
	var text strings.Builder
	for seq := from; seq <= to; seq++ {
		fmt.Fprintf(&text, "%d\t:\t%d.000\t9.%03d\t0\t0\t0\t0\t%s %d\n", seq, epoch+(seq-1)/8*10, 900+seq*37%100, command, seq)
	}
	return text.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newHost(t testing.TB, now time.Time) (host *native.Host, folder string) {
	folder = t.TempDir()
	t.Setenv("ETA_HOME", folder)
	t.Setenv("HERMES_HOME", "")
	return must(native.Open(native.Options{Now: now, Timezone: "UTC"})), folder
}

func watch(t testing.TB, host *native.Host, options Options) *Watcher {
	w := must(Open(host, options))
	t.Cleanup(w.Close)
	return w
}

// lookNow does not let the watcher rest.
func lookNow(t testing.TB, w *Watcher) follow.Status {
	t.Helper()
	w.cost = 0
	status, err := w.Look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func put(t testing.TB, path, text string, flag int) {
	file := must(os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600))
	must(io.WriteString(file, text))
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
}

func stored(host *native.Host) int { return len(must(host.Runs(hostabi.RunsQuery{})).Runs) }

func TestALogThatGrowsAndIsReplaced(t *testing.T) {
	host, folder := newHost(t, time.Unix(epoch+60, 0))
	path := filepath.Join(folder, "jobs.log")
	w := watch(t, host, Options{Path: path, Total: 40})
	if status := lookNow(t, w); !strings.Contains(status.Notes[0], "Waiting for") || status.Answer.Progress.Total != 40 {
		t.Fatalf("with no file: %+v", status)
	}
	failures := strings.ReplaceAll(rows(1, 12, "run"), "\t0\t0\trun", "\t1\t0\trun")
	for _, step := range []struct {
		name, text   string
		flag         int
		done, failed int
	}{
		{"empty", "", os.O_APPEND, 0, 0},
		{"header", header, os.O_APPEND, 0, 0},
		{"half a line", rows(1, 8, "run") + rows(9, 9, "run")[:20], os.O_APPEND, 8, 0},
		{"its rest", rows(9, 9, "run")[20:], os.O_APPEND, 9, 0},
		{"shorter", header + rows(1, 2, "run"), os.O_TRUNC, 2, 0},
		{"longer", header + failures, os.O_TRUNC, 12, 12},
		{"the same size", header + rows(1, 12, "run"), os.O_TRUNC, 12, 0},
		{"the end, with no line end", strings.TrimSpace(rows(13, 40, "run")), os.O_APPEND, 40, 0},
	} {
		put(t, path, step.text, step.flag)
		if step.done == 40 {
			must(0, os.Chtimes(path, time.Time{}, time.Unix(epoch, 0)))
		}
		status := lookNow(t, w)
		progress := status.Answer.Progress
		if progress.Done != step.done || progress.Failed != step.failed || status.Ended != (step.done == 40) {
			t.Fatalf("%s: %+v, ended %v", step.name, progress, status.Ended)
		}
	}
	if stored(host) != 40 {
		t.Errorf("stored %d runs", stored(host))
	}
}

func TestAQuietLogIsNotForecastAgainTooSoon(t *testing.T) {
	host, folder := newHost(t, time.Unix(epoch+20, 0))
	path := filepath.Join(folder, "jobs.log")
	put(t, path, header+rows(1, 16, "run"), os.O_TRUNC)
	w := watch(t, host, Options{Path: path, Total: 40})
	lookNow(t, w)
	first := w.forecast
	w.cost = time.Second
	for _, rest := range []time.Duration{time.Second, 99 * time.Second, 100 * time.Second} {
		w.clock = func() time.Time { return first.Add(rest) }
		must(w.Look(t.Context()))
		if again := !w.forecast.Equal(first); again != (rest == 100*time.Second) {
			t.Errorf("after %v, forecast again: %v", rest, again)
		}
	}
}

func TestRealParallel(t *testing.T) {
	version, _ := exec.Command("parallel", "--version").Output()
	if !strings.Contains(string(version), "GNU parallel") {
		t.Skip("needs GNU parallel")
	}
	host, folder := newHost(t, time.Time{})
	arguments := []string{"0.1", "0.3", "0.2", "no-number", "0.05", "0.15"}
	var items []core.Item
	for _, argument := range arguments {
		items = append(items, core.Item{Item: argument})
	}
	// The second log has only the first to go by.
	for i, options := range []Options{{Path: "first.log", Items: items}, {Path: "second.log"}} {
		options.Path = filepath.Join(folder, options.Path)
		w := watch(t, host, options)
		parallel := exec.Command("parallel", append([]string{"-j2", "--joblog", options.Path, "sleep", ":::"}, arguments...)...)
		parallel.Env = append(os.Environ(), "HOME="+folder)
		must(0, parallel.Start())
		status := must(follow.Follower{Work: w.Look, Now: time.Now, Notifier: notify.New("", nil)}.UntilEnd(soon(t)))
		_ = parallel.Wait() // one job fails
		if progress := status.Answer.Progress; !status.Ended || progress.Done != 6 || progress.Failed != 1 || stored(host) != 6*(i+1) {
			t.Fatalf("%s: %+v, %d stored", options.Path, progress, stored(host))
		}
	}
}

func TestRealGoTest(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs go")
	}
	host, folder := newHost(t, time.Time{})
	for name, text := range map[string]string{
		"go.mod":           "module shop\n",
		"docs/docs.go":     "package docs\n",
		"broken/b_test.go": "package broken\nvar x int = \"\"\n",
		"cart/c_test.go":   "package cart\nimport \"testing\"\nfunc TestAdd(t *testing.T) { t.Run(\"a\", func(*testing.T) {}) }\n",
	} {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		put(t, path, text, os.O_TRUNC)
	}
	test := exec.Command("go", "test", "-json", "-vet=off", "-count=1", "./...")
	test.Dir = folder
	output, _ := test.CombinedOutput() // one package does not build
	path := filepath.Join(folder, "test.json")
	put(t, path, string(output), os.O_TRUNC)
	status := lookNow(t, watch(t, host, Options{Path: path, Total: 3}))
	if progress := status.Answer.Progress; !status.Ended || progress.Done != 3 || progress.Failed != 1 || stored(host) != 1 {
		t.Errorf("%+v, %d stored, from:\n%s", progress, stored(host), output)
	}
}

func largeLog(b *testing.B) *Watcher {
	const size = 100_000
	host, folder := newHost(b, time.Unix(epoch+size/8*10, 0))
	path := filepath.Join(folder, "jobs.log")
	put(b, path, header+rows(1, size, "run"), os.O_TRUNC)
	w := watch(b, host, Options{Path: path, Total: size + 10_000})
	lookNow(b, w)
	return w
}

// Each turn is ten minutes of looks at a log of 100,000 rows that does not change, with the forecasts that fall due.
func BenchmarkQuietLog(b *testing.B) {
	const span, every = 10 * time.Minute, 500 * time.Millisecond
	w := largeLog(b)
	var slept time.Duration
	w.clock = func() time.Time { return time.Now().Add(slept) }
	for b.Loop() {
		for range span / every {
			slept += every
			must(w.Look(b.Context()))
		}
	}
	b.ReportMetric(100*float64(b.Elapsed())/float64(slept+b.Elapsed()), "%-of-a-core")
}

func BenchmarkAppendedRow(b *testing.B) {
	for name, take := range map[string]func(*Watcher){
		"read":     func(w *Watcher) { must(w.source.poll()) },
		"forecast": func(w *Watcher) { lookNow(b, w) },
	} {
		b.Run(name, func(b *testing.B) {
			w := largeLog(b)
			for seq := 100_001; b.Loop(); seq++ {
				put(b, w.Path, rows(seq, seq, "run"), os.O_APPEND)
				take(w)
			}
		})
	}
}

func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestTheLastBatchsLogIsNotTakenForTheEnd(t *testing.T) {
	host, folder := newHost(t, time.Unix(epoch+60, 0))
	path := filepath.Join(folder, "jobs.log")
	put(t, path, header+rows(1, 8, "run"), os.O_TRUNC)
	w := watch(t, host, Options{Path: path, Total: 8})
	var once sync.Once
	w.clock = func() time.Time { // the writer empties the log just after eta has read it
		if w.status.Ended {
			once.Do(func() { put(t, path, header, os.O_TRUNC) })
		}
		return time.Now()
	}
	if status := lookNow(t, w); status.Ended || status.Answer.Progress.Done != 0 {
		t.Errorf("got %+v, want a batch that has just begun", status)
	}
}

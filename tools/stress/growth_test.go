//go:build linux

package stress_test

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
)

// job does its work at a size, in a fresh home, and gives what eta used for it.
type job struct {
	name  string
	usual int
	do    func(h home, size int) usage
}

// timed measures a command whose output must show that it did the work.
func (h home) timed(want, stdin string, args ...string) usage {
	output, used, err := h.measure(strings.NewReader(stdin), args...)
	if err != nil || !strings.Contains(output, want) {
		h.Fatalf("eta %v: got %v and %.300q, want %q", args, err, output, want)
	}
	return used
}

func (h home) stock(lanes, runs int) home {
	h.eta("", "config", "keep_runs", fmt.Sprint(runs/lanes))
	h.eta(runsFile(lanes, runs), "import", "-")
	return h
}

// going starts sessions of equally many runs, in a lane with a history.
func (h home) going(sessions, runsEach int) home {
	url, stop := h.stock(1, 200).serve()
	defer stop()
	for i := range sessions * runsEach {
		h.start(url, fmt.Sprint(i-i%runsEach), fmt.Sprint(i))
	}
	return h
}

func followRuns(h home, clients int) usage {
	url, stop := h.going(10, 1).serve()
	streams := make([]*bufio.Reader, clients)
	for i := range streams {
		streams[i] = h.watch(url)
	}
	for i := range 10 {
		session := fmt.Sprint("new", i)
		h.start(url, session, session)
		for _, stream := range streams {
			for line := ""; !strings.Contains(line, session); {
				line = must(stream.ReadString('\n'))
			}
		}
	}
	return stop()
}

var jobs = []job{
	{"lanes/history", 100, func(h home, n int) usage { return h.stock(n, 200*n).timed("l99", "", "history") }},
	{"lanes/estimate", 100, func(h home, n int) usage { return h.stock(n, 200*n).timed("9 in 10", "", "l0", "14") }},
	{"lanes/at_once", 100, func(h home, n int) usage {
		return h.stock(1, 2000).timed("9 in 10", "", "l0", fmt.Sprint(10*n), "--lanes", fmt.Sprint(n))
	}},
	{"runs/estimate", 2000, func(h home, n int) usage { return h.stock(1, n).timed("9 in 10", "", "l0", "14") }},
	{"runs/record", 2000, func(h home, n int) usage { return h.stock(1, n).timed("Recorded", "", "record", "l0", "1m") }},
	{"runs/backtest", 2000, func(h home, n int) usage { return h.stock(1, n).timed("l0", "", "backtest", "--json") }},
	{"runs/export", 20_000, func(h home, n int) usage { return h.stock(10, n).timed("l9", "", "export") }},
	{"board", 2000, func(h home, n int) usage {
		h.board(n, 10*n)
		return h.timed("9 in 10", "", "board", "--now", "1700001000")
	}},
	{"import", 20_000, func(h home, n int) usage {
		return h.timed("Added "+core.FormatCount(n), runsFile(n/2000, n), "import", "-")
	}},
	{"live/sessions", 100, func(h home, n int) usage { return h.going(n, 1).timed("l0", "", "watch") }},
	{"live/subagents", 100, func(h home, n int) usage {
		return h.going(1, n).timed("l0", "", "live", "todo", "0/1", "1", "2", "--json")
	}},
	{"dashboard_clients", 25, followRuns},
}

// BenchmarkGrowth gives the median CPU time, which other work on the machine disturbs less than elapsed
// time, and the highest peak memory.
func BenchmarkGrowth(b *testing.B) {
	for _, j := range jobs {
		for _, size := range []int{j.usual, 10 * j.usual} {
			b.Run(fmt.Sprintf("%s/%d", j.name, size), func(b *testing.B) {
				var times, peaks []float64
				for b.Loop() {
					used := j.do(newHome(b, memoryCap), size)
					times, peaks = append(times, used.milliseconds()), append(peaks, used.mebibytes())
				}
				slices.Sort(times)
				b.ReportMetric(0, "ns/op") // it would include the setting up
				b.ReportMetric(times[len(times)/2], "cpu-ms")
				b.ReportMetric(slices.Max(peaks), "peak-MiB")
			})
		}
	}
}

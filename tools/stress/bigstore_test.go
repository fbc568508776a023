//go:build linux

package stress_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
)

var earlierBinary = flag.String("earlier", "", "an earlier eta, whose history command is the baseline in the big store")

// fill adds runs in one statement, spread over the last year and dealt out to lanes named l0, l1 and so on.
func (h home) fill(lanes, runs int) home {
	h.eta("", "config", "keep_runs", fmt.Sprint(2*runs))
	h.eta("", "record", "l0", "5m")
	check(h.database("data.db").Exec(fmt.Sprintf(`PRAGMA synchronous = off; PRAGMA cache_size = -200000;
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT %[2]d)
		INSERT INTO runs (lane, started_at, duration_s, ok)
		SELECT 'l' || (i %% %[1]d), unixepoch() - 7200 - (%[2]d - i) * 31e6 / %[2]d, 60 + i * 7919 %% 104729 / 200.0, i %% 23 != 0 FROM n;
		PRAGMA wal_checkpoint(TRUNCATE)`, lanes, runs)))
	h.eta("", "record", "l0", "5m") // eta does its upkeep of a large store when it writes
	return h
}

// question is a command, and some text that shows that it did its work.
type question struct{ command, want string }

// leastOf takes the least of some tries, which other work on the machine disturbs least.
func (h home) leastOf(tries int, q question) usage {
	least := h.timed(q.want, "", strings.Fields(q.command)...)
	for range tries - 1 {
		used := h.timed(q.want, "", strings.Fields(q.command)...)
		least.cpu = min(least.cpu, used.cpu)
	}
	return least
}

// reportSmall reports the costliest of some questions, against one about a lane of an ordinary size.
func (h home) reportSmall(b *testing.B, known usage, questions []question) {
	var worst usage
	for _, q := range questions {
		used := h.leastOf(5, q)
		b.Logf("eta %s: %.0f ms of CPU, %.1f times a known lane", q.command, used.milliseconds(), used.milliseconds()/known.milliseconds())
		worst.cpu = max(worst.cpu, used.cpu)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(worst.milliseconds(), "worst-cpu-ms")
	b.ReportMetric(worst.milliseconds()/known.milliseconds(), "x-known-lane")
}

// BenchmarkBigStore asks about 2,000,000 runs in 5,000 lanes.
func BenchmarkBigStore(b *testing.B) {
	h := newHome(b, 2048).fill(5000, 2_000_000)
	b.Run("questions", func(b *testing.B) {
		h.reportSmall(b, h.leastOf(5, question{"l1 10", "9 in 10"}), []question{
			{"__complete l", "l4999"},
			{"nope 10", "Rough guess"},
			{"l1o 10", "Did you mean"},
			{"history nope", "nope"},
			{"subagent 3", "Rough guess"},
			{"estimate --remaining 5", "Rough guess"},
			{"estimate --remaining 5 --avg-run-minutes 6", "Likely"},
			{"estimate --batch b7", "No lane has"},
		})
	})
	for _, q := range []question{
		{"history", "l4999"}, {"history --json", "l4999"}, {"export", "l4999"}, {"export --json", "l4999"}, {"backtest", "l0"},
	} {
		b.Run(strings.ReplaceAll(q.command, " --", "-as-"), func(b *testing.B) {
			used := h.leastOf(1, q)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(used.milliseconds(), "cpu-ms")
			b.ReportMetric(used.mebibytes(), "peak-MiB")
			if q.command == "history" && *earlierBinary != "" {
				earlier := h.command("history")
				earlier.Path = *earlierBinary
				check(earlier.Run())
				b.ReportMetric(used.cpu.Seconds()/(earlier.ProcessState.UserTime()+earlier.ProcessState.SystemTime()).Seconds(),
					"of-earlier")
			}
		})
	}
}

// BenchmarkLongLane asks about one lane of 200,000 runs.
func BenchmarkLongLane(b *testing.B) {
	known := newHome(b, memoryCap).fill(1, 500).leastOf(5, question{"l0 10", "9 in 10"})
	newHome(b, memoryCap).fill(1, 200_000).reportSmall(b, known, []question{
		{"l0 10", "9 in 10"},
		{"record l0 5m", "Recorded"},
		{"run --lane l0 -- true", ""},
	})
}

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// buildAsReleased gives the path of a program.
func buildAsReleased(b *testing.B, source string) string {
	program := filepath.Join(b.TempDir(), "program")
	runProcess(b, "", "go", "build", "-trimpath", "-tags=urfave_cli_no_docs", "-ldflags=-s -w", "-o", program, source)
	return program
}

// etaWithRuns builds eta and gives it a store with 2,000 runs in the lane writer.
func etaWithRuns(b *testing.B) string {
	b.Setenv("ETA_HOME", b.TempDir())
	eta := buildAsReleased(b, ".")
	runProcess(b, inventedRuns(2000), eta, "import", "-", "--lane", "writer")
	return eta
}

// BenchmarkStart runs eta writer 14 and a Go program that prints a line by turns, and compares their median times.
func BenchmarkStart(b *testing.B) {
	source := filepath.Join(b.TempDir(), "line.go")
	const printsALine = `package main; import "fmt"; func main() { fmt.Println("a line") }`
	if err := os.WriteFile(source, []byte(printsALine), 0o600); err != nil {
		b.Fatal(err)
	}
	eta, line := etaWithRuns(b), buildAsReleased(b, source)
	var ofEta, ofLine []time.Duration
	for b.Loop() {
		ofEta = append(ofEta, timeProcess(b, eta, "writer", "14"))
		ofLine = append(ofLine, timeProcess(b, line))
	}
	b.ReportMetric(float64(median(ofEta)), "ns/op")
	b.ReportMetric(median(ofLine).Seconds()*1000, "baseline-ms")
	b.ReportMetric(float64(median(ofEta))/float64(median(ofLine)), "x-baseline")
}

func timeProcess(b *testing.B, argv ...string) time.Duration {
	start := time.Now()
	runProcess(b, "", argv...)
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkProcess times whole processes: eta as released, beside the start-up of other runtimes.
func BenchmarkProcess(b *testing.B) {
	b.Setenv("NODE_EXTRA_CA_CERTS", "") // restores it afterwards
	if err := os.Unsetenv("NODE_EXTRA_CA_CERTS"); err != nil {
		b.Fatal(err)
	}
	eta := etaWithRuns(b)
	b.Setenv("CLAUDE_CONFIG_DIR", b.TempDir())
	hook := []string{eta, "hook", "claude-code"}
	runProcess(b, `{"session_id":"s1","hook_event_name":"UserPromptSubmit"}`, hook...)
	runProcess(b, `{"session_id":"s1","hook_event_name":"SubagentStart","agent_id":"a1","agent_type":"Explore"}`, hook...)

	for _, c := range []struct {
		name, stdin string
		argv        []string
	}{
		{"eta_writer_14", "", []string{eta, "writer", "14"}},
		{"eta_hook", `{"session_id":"s1","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"make"}}`, hook},
		{"eta_statusline", `{"session_id":"s1"}`, []string{eta, "statusline"}},
		{"node_nothing", "", []string{"node", "-e", "0"}},
		{"python_imports", "", []string{"/usr/bin/python3", "-c", "import sqlite3,json,zoneinfo,statistics"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			if _, err := exec.LookPath(c.argv[0]); err != nil {
				b.Skip(err)
			}
			var times []time.Duration
			var peakKB int64
			for b.Loop() {
				start := time.Now()
				peakKB = max(peakKB, runProcess(b, c.stdin, c.argv...))
				times = append(times, time.Since(start))
			}
			b.ReportMetric(median(times).Seconds()*1000, "median-ms")
			b.ReportMetric(float64(peakKB)/1000, "peak-MB")
		})
	}
}

func runProcess(b *testing.B, stdin string, argv ...string) (peakKB int64) {
	b.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin = strings.NewReader(stdin)
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", argv, err, output)
	}
	return int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on 32-bit systems
}

func inventedRuns(count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	rows := []string{"started_at,duration_seconds,success"}
	for i := range count {
		rows = append(rows, fmt.Sprintf("%d,%d,%t", time.Now().Unix()-int64(count-i)*600, 200+random.IntN(300), i%9 != 4))
	}
	return strings.Join(rows, "\n")
}

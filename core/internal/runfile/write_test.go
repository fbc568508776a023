package runfile

import (
	"bytes"
	"encoding/csv"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/export"
	"github.com/eta/eta/hostabi"
)

func writers() map[string]func(io.Writer, hostabi.Runs) error {
	return map[string]func(io.Writer, hostabi.Runs) error{"csv": export.CSV, "jsonl": export.JSONLines}
}

func awkwardRuns(count int) hostabi.Runs {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"=", "+", "-", "@", "'", `"`, ",", ";", "|", "\t", "\r", "\n", " ", "a", "e\u0301", "\uFFFD", "null", "\x00", "辉"}
	text := func() (s string) {
		for range random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	runs := make(hostabi.Runs, count)
	for i := range runs {
		runs[i] = hostabi.Run{
			Lane: request.LaneName(text()), StartedAt: hostabi.Instant(random.Float64() * 2e9), DurationSeconds: random.ExpFloat64() * 100,
			Success: i%3 > 0, GuessSeconds: float64(i%2) * 1.234, ID: text(), Source: text(),
		}
		if i%4 > 0 {
			runs[i].Item, runs[i].Batch = request.Name(text()), request.Name(text())
			runs[i].Tags, _ = hostabi.NewTags(map[string]any{text(): text(), "lane": "240", "size": random.NormFloat64()})
		}
		if i%2 == 0 {
			runs[i].StartedAt = hostabi.InstantOf(runs[i].StartedAt.Time())
		}
	}
	return runs
}

func TestExportThenImportLosesNothing(t *testing.T) {
	runs := awkwardRuns(3000)
	for name, write := range writers() {
		var file bytes.Buffer
		if err := write(&file, runs); err != nil {
			t.Fatal(err)
		}
		result, err := read(file.String(), Options{})
		if err != nil || len(result.Runs) != len(runs) {
			t.Fatalf("%s: %d runs, %v, %v", name, len(result.Runs), result.Skipped, err)
		}
		for i, run := range result.Runs {
			if run != runs[i] {
				t.Fatalf("%s: got %#v, want %#v", name, run, runs[i])
			}
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	var file bytes.Buffer
	if err := export.CSV(&file, awkwardRuns(3000)); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range slices.Concat(rows...) {
		for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) }) {
			if strings.IndexAny(strings.TrimSpace(part), "=+-@") == 0 {
				t.Fatalf("%q can act as a formula", cell)
			}
		}
	}
}

func manyRuns() hostabi.Runs {
	runs := make(hostabi.Runs, 100_000)
	for i := range runs {
		runs[i] = hostabi.Run{
			Lane:            "build",
			StartedAt:       hostabi.Instant(1.7e9 + i*60),
			DurationSeconds: float64(i%9000) / 8,
			Success:         true,
			Source:          "import",
		}
	}
	return runs
}

func BenchmarkRead(b *testing.B) {
	runs := manyRuns()
	for name, write := range writers() {
		var file bytes.Buffer
		if err := write(&file, runs); err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(file.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(bytes.NewReader(file.Bytes()), Options{}, today(), time.UTC); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkJSONLinesAgainstCSV reads the same runs in each format by turns, and compares the quickest readings.
func BenchmarkJSONLinesAgainstCSV(b *testing.B) {
	files := map[string][]byte{}
	for name, write := range writers() {
		var file bytes.Buffer
		if err := write(&file, manyRuns()); err != nil {
			b.Fatal(err)
		}
		files[name] = file.Bytes()
	}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, file := range files {
			runtime.GC()
			began := time.Now()
			if _, err := Read(bytes.NewReader(file), Options{}, today(), time.UTC); err != nil {
				b.Fatal(err)
			}
			times[name] = append(times[name], time.Since(began))
		}
	}
	csv, lines := slices.Min(times["csv"]).Seconds(), slices.Min(times["jsonl"]).Seconds()
	b.ReportMetric(1000*csv, "csv-ms")
	b.ReportMetric(1000*lines, "jsonl-ms")
	b.ReportMetric(lines/csv, "x-csv")
}

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/replay"
)

// minuteRuns are invented runs of a minute each, two at a time, in batches of 20.
func minuteRuns(lane string, count int) hostabi.Runs {
	runs := make(hostabi.Runs, count)
	for i := range runs {
		runs[i] = hostabi.Run{
			Lane: lane, StartedAt: hostabi.Instant(1.7e9 + 30*i), DurationSeconds: 60, Success: true,
			Item: string(rune('a' + i%20)), Batch: string(rune('A' + i/20)),
		}
	}
	return runs
}

func folderWith(t *testing.T, runs hostabi.Runs) string {
	var file bytes.Buffer
	if err := core.WriteRunsCSV(&file, runs); err != nil {
		t.Fatal(err)
	}
	return folderOf(t, "runs.csv", file.String())
}

func folderOf(t *testing.T, name, content string) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func scoreJSON(t *testing.T, args ...string) report {
	var output bytes.Buffer
	if err := run(append(args, "--json", "--questions", "6"), &output, io.Discard); err != nil {
		t.Fatal(err)
	}
	var scored report
	if err := json.Unmarshal(output.Bytes(), &scored); err != nil {
		t.Fatal(err)
	}
	return scored
}

func TestResamplingIsExactOnRunsOfOneLength(t *testing.T) {
	scored := scoreJSON(t, folderWith(t, minuteRuns("ci", 100)))
	if len(scored.Traces) != 1 || len(scored.Kinds) < 5 {
		t.Fatalf("got %+v", scored)
	}
	for _, kind := range scored.Kinds[:5] {
		if kind.Questions != 6 || kind.Resampling.TypicalMiss != 1 || kind.LossVsResampling < 1 {
			t.Errorf("got %+v", kind)
		}
	}
}

func TestTheSeedDecidesTheFigures(t *testing.T) {
	first := scoreJSON(t)
	if len(first.Traces) != 8 || len(first.Kinds) != 8 {
		t.Errorf("got %d traces and %d kinds", len(first.Traces), len(first.Kinds))
	}
	// Hiding names asks the same questions, and the baselines never see names.
	hidden := scoreJSON(t, "--anonymous")
	if !reflect.DeepEqual(first.Kinds[:5], hidden.Kinds[:5]) || first.All.Resampling != hidden.All.Resampling {
		t.Errorf("got %+v, then %+v", first, hidden)
	}
	if other := scoreJSON(t, "--seed", "2"); other.All == first.All {
		t.Error("another seed gave the same figures")
	}
}

func TestQuestionsSeeNoFuture(t *testing.T) {
	twoLanes := newTrace("", append(minuteRuns("a", 100), minuteRuns("b", 100)...))
	truths := map[string]float64{"next": 60, "serial": 480, "parallel": 360, "cold": 180, "named parallel": 360}
	random := rand.New(rand.NewPCG(1, 1))
	for _, kind := range twoLanes.kinds() {
		asked := 0
		for range 40 {
			question, ok := kind.draw(random)
			if !ok {
				continue
			}
			asked++
			for _, run := range append(question.OtherLanes, question.History...) {
				if end(run) > question.Now {
					t.Fatalf("%s at %v sees %+v", kind.name, question.Now, run)
				}
			}
			named := strings.HasPrefix(kind.name, "named")
			if named != (len(question.Listed) == question.Items) || named != (len(question.OtherLanes) > 0) {
				t.Fatalf("%s lists %v and sees %d other runs", kind.name, question.Listed, len(question.OtherLanes))
			}
			if want, known := truths[kind.name]; known && question.truth != want {
				t.Fatalf("%s took %v s, want %v", kind.name, question.truth, want)
			}
		}
		if asked == 0 {
			t.Errorf("%s was never asked", kind.name)
		}
	}
}

func TestABatchIsJudgedByItsRealEnd(t *testing.T) {
	runs := minuteRuns("ci", 20)
	question, _ := trace{}.askAt(batchMoment{lane: runs, batch: runs, share: 0.5})
	if question.Items != 9 || question.Workers != 2 || question.truth != 270 {
		t.Errorf("%d items on %d workers took %v s", question.Items, question.Workers, question.truth)
	}
	if !reflect.DeepEqual(question.Elapsed, []float64{30, 0}) {
		t.Errorf("running for %v s", question.Elapsed)
	}
}

func TestARetriedFailureIsJudgedByPinballLoss(t *testing.T) {
	attempts := hostabi.Runs{{DurationSeconds: 9}, {DurationSeconds: 10, Success: true}}
	question, _ := solve(replay.Question{Items: 1, Workers: 1, Retry: true}, attempts)
	// With the added second, the truth is twice likely and half of worst.
	got := question.Judge(replay.Range{Likely: 9, Worst: 39}, question.truth)
	if math.Abs(got.Loss-0.6*math.Ln2) > 1e-9 || got.DoneByLikely != 0 || got.DoneByWorst != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, args := range map[string][]string{
		"cannot list the folder":   {filepath.Join(t.TempDir(), "missing")},
		"has no files of runs":     {folderOf(t, "README.md", "notes")},
		`"empty.csv": the file is`: {folderOf(t, "empty.csv", "")},
		"no trace has enough runs": {folderWith(t, minuteRuns("ci", 10))},
		"--questions must be":      {"--questions", "0"},
		"give one folder":          {"a", "b"},
		"see tools/score --help":   {"--fast"},
	} {
		if err := run(args, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

package main

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/invented"
)

// fewestLaneRuns keeps a crowd of tiny lanes from taking most of a trace's questions. Chosen.
const fewestLaneRuns = 30

// trace is one history. Its runs are in order of start.
type trace struct {
	name string
	// lanes are those that are long enough to ask about.
	lanes []hostabi.Runs
	// withItem is the runs of every lane that have an item's name.
	withItem hostabi.Runs
	// named says that some run has a name or tags.
	named bool
}

func newTrace(name string, runs hostabi.Runs) trace {
	slices.SortStableFunc(runs, func(a, b hostabi.Run) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	made := trace{name: name}
	lanes := map[string]hostabi.Runs{}
	for _, run := range runs {
		lanes[run.Lane] = append(lanes[run.Lane], run)
		if run.Item != "" {
			made.withItem = append(made.withItem, run)
		}
		made.named = made.named || run.Item != "" || !run.Tags.IsZero()
	}
	for _, lane := range slices.Sorted(maps.Keys(lanes)) {
		if len(lanes[lane]) >= fewestLaneRuns {
			made.lanes = append(made.lanes, lanes[lane])
		}
	}
	return made
}

func loadTraces(chosen options, warnings io.Writer) ([]trace, error) {
	if chosen.folder == "" {
		return inventTraces(chosen.seed), nil
	}
	entries, err := os.ReadDir(chosen.folder)
	if err != nil {
		return nil, fmt.Errorf("cannot list the folder of traces: %w", err)
	}
	var traces []trace
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || filepath.Ext(name) == ".md" {
			continue
		}
		file, err := readRuns(filepath.Join(chosen.folder, name))
		if err != nil {
			return nil, fmt.Errorf("%q: %w; mend the file or move it out of the folder", name, err)
		}
		for _, skip := range file.Skipped {
			fmt.Fprintf(warnings, "score: %q: skipped %d, first at %s: %s\n", name, skip.Count, skip.First, skip.Reason)
		}
		traces = append(traces, newTrace(name, file.Runs))
	}
	if len(traces) == 0 {
		return nil, fmt.Errorf("%q has no files of runs; leave it out to score invented traces", chosen.folder)
	}
	return traces, nil
}

func readRuns(path string) (core.RunFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return core.RunFile{}, err
	}
	defer file.Close()
	request := core.Request[core.RunFileOptions]{
		Args:    core.RunFileOptions{DefaultLane: "trace"},
		Context: core.Context{World: &core.World{Now: new(hostabi.InstantOf(time.Now())), Timezone: "UTC"}},
	}
	return core.ReadRuns(nil, request, file)
}

func inventTraces(seed uint64) []trace {
	const lanes, runsPerLane = 8, 300
	var traces []trace
	for _, recipe := range invented.Recipes() {
		random := seeded(seed, recipe.Name)
		var runs hostabi.Runs
		for i := range lanes {
			lane := recipe.NewLane(fmt.Sprint("lane-", i), random)
			runs = append(runs, lane.Runs(runsPerLane, random)...)
		}
		traces = append(traces, newTrace("invented: "+recipe.Name, runs))
	}
	return traces
}

// seeded gives each purpose its own stream, so that adding a trace or a kind changes no other's questions.
func seeded(seed uint64, purpose string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

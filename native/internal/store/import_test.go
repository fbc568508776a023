package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/hostabi"
)

func labelled(id, item, batch string) hostabi.Run {
	run := runAt("a", 1)
	run.ID = id
	run.Item = item
	run.Batch = batch
	return run
}

func TestImportTellsEqualRunsApart(t *testing.T) {
	plain := runAt("a", 1)
	moved := labelled("x", "intro", "")
	moved.StartedAt = 5
	x, y := labelled("x", "", ""), labelled("y", "", "")
	intro, outro := labelled("", "intro", "b1"), labelled("", "outro", "b1")
	full := labelled("x", "intro", "b1")
	type runs = hostabi.Runs
	for name, c := range map[string]struct{ stored, file, want runs }{
		"equal rows of one file all count":  {runs{plain}, runs{plain, plain}, runs{plain, plain}},
		"a shorter file removes none":       {runs{plain, plain}, runs{plain}, runs{plain, plain}},
		"a run gains the names it lacked":   {runs{plain}, runs{full}, runs{full}},
		"two IDs are two runs":              {runs{x}, runs{y}, runs{x, y}},
		"two items are two runs":            {runs{intro}, runs{outro}, runs{intro, outro}},
		"another batch is not another run":  {runs{intro}, runs{labelled("", "intro", "b2")}, runs{intro}},
		"a stored ID keeps its first times": {runs{x}, runs{moved}, runs{labelled("x", "intro", "")}},
	} {
		t.Run(name, func(t *testing.T) {
			s := storeWith(t, c.stored...)
			importInto(t, s, c.file)
			wantRuns(t, s, c.want...)
		})
	}
}

func TestImportingAgainChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var file hostabi.Runs
	for range 300 {
		run := labelled(pick(random, "", "", "", "x", "y"), pick(random, "", "i", "j"), pick(random, "", "b1", "b2"))
		run.Lane = pick(random, laneNames...)
		run.StartedAt = hostabi.Instant(1 + random.IntN(10))
		file = append(file, run)
	}
	s := storeWith(t, file...)
	before := allRuns(t, s)
	for _, lane := range importInto(t, s, file, file) {
		if lane.Added+lane.Displaced != 0 {
			t.Errorf("%+v", lane)
		}
	}
	if after := allRuns(t, s); len(after) != len(before) {
		t.Errorf("%d runs after %d", len(after), len(before))
	}
}

func TestImportCountsWhatALaneCannotKeep(t *testing.T) {
	s := storeWith(t, runAt("a", 2), runAt("a", 4))
	outcomes, err := s.Import([]hostabi.Runs{{runAt("a", 1), runAt("a", 4), runAt("a", 5)}}, 2, func(int, int) {})
	if want := (Outcome{Lane: "a", Added: 1, Already: 1, Trimmed: 1, Displaced: 1}); !slices.Equal(outcomes, []Outcome{want}) {
		t.Fatal(outcomes, err)
	}
	wantRuns(t, s, runAt("a", 4), runAt("a", 5))
}

func recordedBy(source, id string, start float64) hostabi.Run {
	run := runAt("project/main", start)
	run.Source = source
	run.ID = id
	return run
}

func TestATurnCountsOnceWhicheverRecordComesFirst(t *testing.T) {
	hooked := recordedBy(trackerSource, "hook", 100.4)
	beside := recordedBy(transcriptSource, "beside", 102)
	importTurns := func(s Store) {
		_, err := s.ImportTurns([]Turn{{Run: beside, EndedAt: 162}, {Run: recordedBy("", "same", 100), EndedAt: 160}}, keepAll)
		check(t, err)
	}
	hookFirst := newStore(t)
	check(t, hookFirst.Append(hooked, keepAll, testNow))
	importTurns(hookFirst)
	wantRuns(t, hookFirst, hooked, beside)

	importFirst := newStore(t)
	importTurns(importFirst)
	check(t, importFirst.Append(hooked, keepAll, testNow))
	wantRuns(t, importFirst, hooked, beside)
}

func TestPastRunsAreAddedOnceAndMatchAHookRunEach(t *testing.T) {
	hooked := runAt("subagent:leaf", 101)
	past := func(start float64) PastRun {
		run := runAt("subagent:leaf", start)
		run.Source = "history"
		return PastRun{Run: run}
	}
	s := storeWith(t, hooked)
	for _, runs := range [][]PastRun{{past(100), past(102)}, {past(500)}} {
		done, err := s.AddPast(runs, hostabi.Import{At: testNow}, keepAll)
		if err != nil || done.Imported != 1 {
			t.Fatal(done, err)
		}
		wantRuns(t, s, hooked, past(102).Run)
	}
}

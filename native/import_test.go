package native_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func shuffled(count, lanes int) hostabi.Runs {
	runs := make(hostabi.Runs, count)
	for i, start := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
		runs[i] = run(strconv.Itoa(i%lanes), float64(start), "")
	}
	return runs
}

func importFiles(t testing.TB, host *native.Host, files ...hostabi.Runs) native.ImportCounts {
	t.Helper()
	report, err := host.Import(files, nil)
	check(t, err)
	return report.ImportCounts
}

func TestImportAddsOnlyNewRuns(t *testing.T) {
	a, b, c, d := run("l", 1, ""), run("l", 2, ""), run("l", 3, ""), run("l", 4, "")
	x, y := run("l", 1, "x"), run("l", 1, "y")
	precise := run("l", 1781546400.1234567, "")
	throughText := precise
	throughText.StartedAt = hostabi.InstantOf(precise.StartedAt.Time())
	type runs = hostabi.Runs
	for name, test := range map[string]struct {
		before runs
		files  []runs
		want   [4]int // added, already, trimmed, displaced
	}{
		"equal rows in one file":    {nil, []runs{{a, a}}, [4]int{2, 0, 0, 0}},
		"one more equal row":        {runs{a}, []runs{{a, a}}, [4]int{1, 1, 0, 0}},
		"overlapping files":         {nil, []runs{{a, b}, {b, b}}, [4]int{3, 1, 0, 0}},
		"one ID twice":              {nil, []runs{{x, x}, {x}}, [4]int{1, 2, 0, 0}},
		"known ID, other times":     {runs{x}, []runs{{run("l", 9, "x")}}, [4]int{0, 1, 0, 0}},
		"equal but for the ID":      {runs{x}, []runs{{y}}, [4]int{1, 0, 0, 0}},
		"export without IDs":        {runs{x}, []runs{{a}}, [4]int{0, 1, 0, 0}},
		"IDs arrive later":          {runs{a}, []runs{{x, y}}, [4]int{1, 1, 0, 0}},
		"with and without an ID":    {runs{x}, []runs{{x, a}}, [4]int{1, 1, 0, 0}},
		"time rounded by an export": {runs{precise}, []runs{{throughText}}, [4]int{0, 1, 0, 0}},
		"more than is kept":         {nil, []runs{{d, a, c, b}}, [4]int{3, 0, 1, 0}},
		"later runs push out":       {runs{a, b}, []runs{{c, d}}, [4]int{2, 0, 0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			host := freshHost(t)
			check(t, host.SetSetting("keep_runs", "3"))
			for _, run := range test.before {
				check(t, host.AppendRun(run))
			}
			got := importFiles(t, host, test.files...)
			if [4]int{got.Added, got.Already, got.Trimmed, got.Displaced} != test.want ||
				len(stored(t, host)) != len(test.before)+got.Added-got.Displaced {
				t.Fatalf("%+v: %v", got, stored(t, host))
			}
		})
	}
}

func TestRepeatedImportChangesNothing(t *testing.T) {
	host := freshHost(t)
	check(t, host.SetSetting("keep_runs", "5"))
	random := rand.New(rand.NewPCG(3, 4))
	for range 3 {
		files := make([]hostabi.Runs, 3)
		for range 4000 {
			next := run(strconv.Itoa(random.IntN(400)), float64(random.IntN(3)), "")
			next.Success = random.IntN(2) == 0
			if random.IntN(2) == 0 {
				next.ID = strconv.Itoa(random.IntN(3)) + strconv.FormatBool(next.Success) + next.StartedAt.Time().String()
			}
			file := random.IntN(3)
			files[file] = append(files[file], next)
		}
		importFiles(t, host, files...)
		first := stored(t, host)
		again, export := importFiles(t, host, files...), importFiles(t, host, first)
		if again.Added+again.Displaced != 0 || export.Already != len(first) || !slices.Equal(first, stored(t, host)) {
			t.Fatalf("again %+v, own export %+v", again, export)
		}
	}
}

func TestImportingAgainAddsAGuessAndAnID(t *testing.T) {
	host := freshHost(t)
	bare := named("ci", 1000, "", "")
	full := bare
	full.ID, full.GuessSeconds = "slurm-7-1000", 45
	other := full
	other.GuessSeconds = 99
	for _, run := range []hostabi.Run{bare, full, other} {
		importFiles(t, host, hostabi.Runs{run})
	}
	if got := selected(t, host, hostabi.RunsQuery{Lane: "ci"}); len(got) != 1 || got[0].ID != full.ID || got[0].GuessSeconds != 45 {
		t.Errorf("got %+v", got)
	}
}

func TestImportIsAllOrNothing(t *testing.T) {
	host := freshHost(t)
	check(t, host.AppendRun(run("z", 1, "")))
	_, err := host.Import([]hostabi.Runs{{run("a", 1, "")}, {run("b", math.NaN(), "")}}, nil)
	wantError(t, err, "started_at")
	script(t, host.StorePath(), "CREATE TRIGGER refuse BEFORE INSERT ON runs WHEN new.lane = 'b' BEGIN SELECT raise(ABORT, 'refused'); END")
	_, err = host.Import([]hostabi.Runs{{run("a", 1, "")}, {run("b", 1, "")}}, nil)
	wantError(t, err, "refused")
	if got := stored(t, host); len(got) != 1 {
		t.Fatal(got)
	}
}

func TestImportReportsLanesAndProgress(t *testing.T) {
	var heard []int
	report, err := freshHost(t).Import([]hostabi.Runs{shuffled(5, 2)}, func(done, total int) { heard = append(heard, 100*done/total) })
	if err != nil || report.Lanes["0"].Added != 3 || report.Lanes["1"].Added != 2 || !slices.Equal(heard, []int{0, 60, 100}) {
		t.Fatal(report, heard, err)
	}
}

func BenchmarkImport(b *testing.B) {
	for name, size := range map[string][2]int{"2M rows, 20k kept": {2_000_000, 10}, "200k rows, all kept": {200_000, 100}} {
		b.Run(name, func(b *testing.B) {
			runs := shuffled(size[0], size[1])
			for b.Loop() {
				importFiles(b, freshHost(b), runs)
			}
		})
	}
}

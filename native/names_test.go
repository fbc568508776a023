package native_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func named(lane string, start float64, item, batch string) hostabi.Run {
	r := run(lane, start, "")
	r.Item, r.Batch = item, batch
	return r
}

func tagged(t testing.TB, r hostabi.Run, object string) hostabi.Run {
	check(t, r.Tags.UnmarshalJSON([]byte(object)))
	return r
}

func selected(t testing.TB, host *native.Host, query hostabi.RunsQuery) hostabi.Runs {
	history, err := host.Runs(query)
	check(t, err)
	return history.Runs
}

func TestEveryOlderFileGainsNames(t *testing.T) {
	const withIDs = earlyHermesFile + "ALTER TABLE runs ADD guess_s REAL; ALTER TABLE runs ADD run_id TEXT;"
	for name, sql := range map[string]string{
		"hermes-eta":      earlyHermesFile,
		"format 1":        withIDs + "PRAGMA application_id=0x65746121; PRAGMA user_version=1",
		"restored dump":   withIDs,
		"with one column": withIDs + "ALTER TABLE runs ADD item TEXT",
	} {
		t.Run(name, func(t *testing.T) {
			host, path := hostAtNewPath(t)
			script(t, path, sql)
			before := content(t, path)
			items := hostabi.RunsQuery{Items: &[]string{"x"}}
			if len(stored(t, host)) != 1 || len(selected(t, host, items)) != 0 || !bytes.Equal(before, content(t, path)) {
				t.Fatal("misread or changed the file")
			}
			want := tagged(t, named("a", 2, "x", "b"), `{"n":1,"v":"1"}`)
			check(t, host.AppendRun(want))
			script(t, path, "INSERT INTO runs (lane, started_at, duration_s, ok) VALUES ('a', 3, 1, 0)")
			if got := selected(t, host, items); !slices.Equal(got, hostabi.Runs{want}) || len(stored(t, host)) != 3 {
				t.Fatal(got)
			}
		})
	}
}

func TestItemsQuery(t *testing.T) {
	host := freshHost(t)
	runs := hostabi.Runs{named("a", 2, "x", ""), named("a", 3, "y", ""), named("a", 4, "z", ""), run("a", 5, "")}
	for i := range 600 {
		runs = append(runs, named("b", float64(i), "x", ""))
	}
	importFiles(t, host, runs)
	items := &[]string{"y", "x", "x", "", "nope"}
	if got := selected(t, host, hostabi.RunsQuery{Items: items}); !slices.Equal(got, slices.Concat(runs[:2], runs[104:])) {
		t.Errorf("%d runs", len(got))
	}
	if got := selected(t, host, hostabi.RunsQuery{Lane: "a", Prefix: "c", Items: items}); !slices.Equal(got, runs[:2]) {
		t.Error(got)
	}
	if got := selected(t, host, hostabi.RunsQuery{Items: &[]string{}}); len(got) != 0 {
		t.Error(got)
	}
}

func TestImportKnowsRunsByTheirItems(t *testing.T) {
	type runs = hostabi.Runs
	plain, x, y := run("l", 1, ""), named("l", 1, "x", "b"), named("l", 1, "y", "b")
	withID := func(r hostabi.Run, start hostabi.Instant) hostabi.Run {
		r.ID, r.StartedAt = "7", start
		return r
	}
	for name, test := range map[string]struct{ first, second, want runs }{
		"names arrive later":       {runs{plain, plain}, runs{x, y}, runs{x, y}},
		"one of two was stored":    {runs{plain}, runs{x, y}, runs{x, y}},
		"an export without names":  {runs{x, y}, runs{plain, plain}, runs{x, y}},
		"two items":                {runs{x}, runs{y}, runs{x, y}},
		"named and unnamed":        {runs{x}, runs{plain, x}, runs{x, plain}},
		"listed by a later batch":  {runs{x}, runs{named("l", 1, "x", "resumed")}, runs{x}},
		"known by its ID":          {runs{withID(plain, 1)}, runs{withID(x, 1)}, runs{withID(x, 1)}},
		"known ID and other times": {runs{withID(plain, 1)}, runs{withID(x, 2)}, runs{withID(x, 1)}},
		"more tags": {
			runs{tagged(t, x, `{"a":1}`)}, runs{tagged(t, x, `{"a":2,"b":3}`)}, runs{tagged(t, x, `{"a":1,"b":3}`)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			inTurn, together := freshHost(t), freshHost(t)
			importFiles(t, inTurn, test.first)
			importFiles(t, inTurn, test.second)
			importFiles(t, inTurn, test.first, test.second)
			if got := stored(t, inTurn); !sameRuns(got, test.want) {
				t.Errorf("in turn: %v", got)
			}
			importFiles(t, together, test.first, test.second)
			if got := stored(t, together); !sameRuns(got, test.want) {
				t.Errorf("together: %v", got)
			}
		})
	}
}

func sameRuns(a, b hostabi.Runs) bool {
	byItem := func(a, b hostabi.Run) int { return strings.Compare(a.Item, b.Item) }
	return slices.Equal(slices.SortedFunc(slices.Values(a), byItem), slices.SortedFunc(slices.Values(b), byItem))
}

func TestLatestBatchesStayWhole(t *testing.T) {
	runs := hostabi.Runs{run("l", 0, "")}
	for i := range 20 {
		runs = append(runs, named("l", float64(i+1), strconv.Itoa(i%4), strconv.Itoa(i/4)))
	}
	for name, store := range map[string]func(*native.Host){
		"import": func(host *native.Host) { importFiles(t, host, runs) },
		"append": func(host *native.Host) {
			for _, r := range runs {
				check(t, host.AppendRun(r))
			}
		},
	} {
		host := freshHost(t)
		check(t, host.SetSetting("keep_runs", "2"))
		store(host)
		again := importFiles(t, host, runs)
		if got := stored(t, host); !slices.Equal(got, runs[9:]) || again.Added+again.Displaced > 0 {
			t.Errorf("%s: %+v, %v", name, again, got)
		}
	}
}

func TestNamesAreStoredInTheirNormalForm(t *testing.T) {
	host := freshHost(t)
	long := strings.Repeat("é", 130)
	given := hostabi.Runs{named(long, 2, " x ", "b\n")}
	check(t, host.AppendRun(named(long, 1, " x ", "b\n")))
	importFiles(t, host, given)
	cut := strings.Repeat("é", 120)
	want := hostabi.Runs{named(cut, 1, "x", "b"), named(cut, 2, "x", "b")}
	if got := selected(t, host, hostabi.RunsQuery{Lane: long}); !slices.Equal(got, want) || given[0].Lane != long {
		t.Fatal(got, given)
	}
	if removed, err := host.Forget(long); removed != 2 || err != nil {
		t.Fatal(removed, err)
	}
}

func TestStoreRefusesRunsThatCouldNeverCount(t *testing.T) {
	host := freshHost(t)
	backwards := run("l", 1, "")
	backwards.DurationSeconds = -1
	for want, r := range map[string]hostabi.Run{
		"ends before it starts": backwards, "before 1970": run("l", -1, ""), "finite": run("l", math.Inf(1), ""),
	} {
		wantError(t, host.AppendRun(r), want)
		_, err := host.Import([]hostabi.Runs{{r}}, nil)
		wantError(t, err, want)
	}
}

func BenchmarkItemsQuery(b *testing.B) {
	host := freshHost(b)
	runs := make(hostabi.Runs, 200_000)
	for i := range runs {
		runs[i] = named(strconv.Itoa(i%100), float64(i), fmt.Sprint("task ", i/2), "")
	}
	importFiles(b, host, runs)
	for _, count := range []int{20, 100_000} {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprint("task ", i)
		}
		b.Run(fmt.Sprint(count, " names"), func(b *testing.B) {
			for b.Loop() {
				selected(b, host, hostabi.RunsQuery{Items: &items})
			}
		})
	}
}

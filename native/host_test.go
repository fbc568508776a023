package native_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// All runs in these tests are invented.
func run(lane string, start float64, id string) hostabi.Run {
	return hostabi.Run{Lane: lane, StartedAt: hostabi.Instant(start), DurationSeconds: 60, Success: true, ID: id, Source: "manual"}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got %v, want an error with %q", err, word)
		}
	}
}

func freshHome(t testing.TB) string {
	home := filepath.Join(t.TempDir(), "é ta +#%41&")
	t.Setenv("ETA_HOME", home)
	t.Setenv("HERMES_HOME", "")
	return home
}

func open(t testing.TB, options native.Options) *native.Host {
	t.Helper()
	host, err := native.Open(options)
	check(t, err)
	return host
}

func freshHost(t testing.TB) *native.Host {
	freshHome(t)
	return open(t, native.Options{StoreWait: time.Minute})
}

func stored(t testing.TB, host *native.Host) hostabi.Runs {
	t.Helper()
	history, err := host.Runs(hostabi.RunsQuery{})
	check(t, err)
	return history.Runs
}

func TestMissingStoreIsEmptyUntilAnotherHostWrites(t *testing.T) {
	host := freshHost(t)
	removed, err := host.Forget("a")
	check(t, err)
	if runs := stored(t, host); len(runs)+removed != 0 {
		t.Fatal(runs, removed)
	}
	if _, err := os.Stat(filepath.Dir(host.StorePath())); err == nil {
		t.Fatal("reading created the folder")
	}
	want := hostabi.Run{Lane: "a'; --", StartedAt: 1.25, DurationSeconds: 3.5, GuessSeconds: 9, ID: "x"}
	writer := open(t, native.Options{})
	check(t, writer.AppendRun(want))
	check(t, writer.AppendRun(want))
	want.Source = "manual"
	if got := stored(t, host); !slices.Equal(got, hostabi.Runs{want}) {
		t.Fatal(got)
	}
}

func TestQueriesAndForget(t *testing.T) {
	host := freshHost(t)
	for _, lane := range []string{"s", "s:a", "s:é", "S:a", "s;", "s%"} {
		check(t, host.AppendRun(run(lane, 1, "same")))
	}
	for query, want := range map[hostabi.RunsQuery]int{{}: 6, {Lane: "s"}: 1,
		{Prefix: "s:"}: 2, {Prefix: "s%"}: 1, {Lane: "s", Prefix: "s:"}: 3} {
		if got, err := host.Runs(query); err != nil || len(got.Runs) != want {
			t.Error(query, got, err)
		}
	}
	if removed, err := host.Forget("s"); err != nil || removed != 1 || len(stored(t, host)) != 5 {
		t.Fatal(removed, err)
	}
}

func TestAppendKeepsLatestStarts(t *testing.T) {
	host := freshHost(t)
	check(t, open(t, native.Options{}).SetSetting("keep_runs", "2"))
	for _, start := range []float64{5, 9, 7, 1} {
		check(t, host.AppendRun(run("a", start, "")))
	}
	check(t, host.AppendRun(run("b", 0, "")))
	if got := stored(t, host); !slices.Equal(got, hostabi.Runs{run("a", 7, ""), run("a", 9, ""), run("b", 0, "")}) {
		t.Fatal(got)
	}
}

func TestConcurrentCallers(t *testing.T) {
	host := freshHost(t)
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			_, err := host.Runs(hostabi.RunsQuery{})
			for _, err := range []error{err, host.AppendRun(run("a", float64(i), "")), host.SetSetting("timezone", "UTC")} {
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	if got := len(stored(t, host)); got != 8 {
		t.Fatal(got)
	}
}

func TestStoreChoice(t *testing.T) {
	home := freshHome(t)
	want := func(options native.Options, path ...string) {
		t.Helper()
		if got := open(t, options).StorePath(); got != filepath.Join(append([]string{home}, path...)...) {
			t.Fatal(got)
		}
	}
	want(native.Options{}, "data.db")
	check(t, open(t, native.Options{}).SetSetting("store", filepath.Join(home, "set.db")))
	want(native.Options{}, "set.db")
	t.Setenv("HERMES_HOME", filepath.Join(home, "env"))
	want(native.Options{}, "env/plugin-data/eta/data.db")
	want(native.Options{HermesHome: filepath.Join(home, "flag")}, "flag/plugin-data/eta/data.db")
	want(native.Options{HermesHome: home, Store: filepath.Join(home, "x.db")}, "x.db")
}

func TestBadSettingIsNamedAndRepairable(t *testing.T) {
	home := freshHome(t)
	file := filepath.Join(home, "settings.json")
	check(t, os.MkdirAll(home, 0o700))
	check(t, os.WriteFile(file, []byte("\ufeff"+`{"keep_runs": "lots", "later": 12345678901234567890}`), 0o600))
	host := open(t, native.Options{})
	wantError(t, host.AppendRun(run("a", 1, "")), "keep_runs", "lots")
	wantError(t, host.SetSetting("keep_runs", "0"), "keep_runs")
	wantError(t, host.SetSetting("timezone", "Mars/Olympus"), "IANA")
	wantError(t, host.SetSetting("store", home), "folder")
	wantError(t, host.SetSetting("keep", "1"), "store, timezone, keep_runs")
	check(t, host.SetSetting("keep-runs", ""))
	check(t, host.AppendRun(run("a", 1, "")))
	if got := host.Settings()[2]; got.Value != "2000" {
		t.Fatal(got)
	}
	if data, _ := os.ReadFile(file); !strings.Contains(string(data), "12345678901234567890") {
		t.Fatalf("lost an unknown key: %s", data)
	}
	check(t, os.WriteFile(file, []byte("{"), 0o600))
	_, err := native.Open(native.Options{})
	wantError(t, err, file, "delete")
}

func BenchmarkOpenAndRead2000(b *testing.B) {
	_, err := freshHost(b).Import([]hostabi.Runs{shuffled(2000, 1)}, nil)
	check(b, err)
	for b.Loop() {
		_, err := open(b, native.Options{}).Runs(hostabi.RunsQuery{Lane: "0"})
		check(b, err)
	}
}

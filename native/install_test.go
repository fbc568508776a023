package native_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func TestInstallsAtOnceCopyRunsOnce(t *testing.T) {
	check(t, freshHost(t).AppendRun(run("a", 1, "")))
	home := t.TempDir()
	var callers sync.WaitGroup
	for range 4 {
		host := open(t, native.Options{HermesHome: home})
		callers.Go(func() {
			if _, err := host.InstallHermes("/bin/eta"); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	host := open(t, native.Options{})
	if got := stored(t, host); len(got) != 1 || !strings.HasPrefix(host.StorePath(), home) {
		t.Fatal(got, host.StorePath())
	}
}

func TestInstallLeavesAnotherHomesSubagents(t *testing.T) {
	freshHome(t)
	first, second := open(t, native.Options{HermesHome: t.TempDir()}), open(t, native.Options{HermesHome: t.TempDir()})
	_, err := first.InstallHermes("/bin/eta")
	check(t, err)
	for _, source := range []string{"history", "subagent_stop", "manual"} {
		check(t, first.AppendRun(hostabi.Run{Lane: source, StartedAt: 1, DurationSeconds: 1, Source: source}))
	}
	_, err = second.InstallHermes("/bin/eta")
	check(t, err)
	if got := stored(t, second); len(got) != 1 || got[0].Lane != "manual" || len(stored(t, first)) != 3 {
		t.Fatal(got)
	}
}

func TestSettingsChangedAtOnceAllLast(t *testing.T) {
	values := map[string]string{"timezone": "UTC", "keep_runs": "7", "read_history": "false", "store": filepath.Join(t.TempDir(), "x.db")}
	for range 10 {
		freshHome(t)
		var callers sync.WaitGroup
		for key, value := range values {
			host := open(t, native.Options{})
			callers.Go(func() {
				if err := host.SetSetting(key, value); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		for _, setting := range open(t, native.Options{}).Settings() {
			if want, set := values[setting.Key]; set && setting.Value != want {
				t.Fatal("lost", setting.Key)
			}
		}
	}
}

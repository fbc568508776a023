package native_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func reading(agent string, used float64) []hostabi.UsageReading {
	return []hostabi.UsageReading{{Agent: agent, At: 1000, WindowMinutes: 300, UsedPercent: used, ResetsAt: 5000}}
}

func TestUsageIsWrittenOnlyWhenItIsNews(t *testing.T) {
	path := filepath.Join(freshHome(t), "usage.json")
	host := open(t, native.Options{})
	record := func(used float64) os.FileInfo {
		_, err := host.RecordUsage(reading("a", used))
		check(t, err)
		info, err := os.Stat(path)
		check(t, err)
		return info
	}
	first := record(10)
	if !os.SameFile(first, record(10)) || !os.SameFile(first, record(9)) || os.SameFile(first, record(11)) {
		t.Error("only the higher reading should have replaced the file")
	}
	for _, damage := range []string{"", `{"readings":[{"at":`, `{"readings":7}`, "\x00\xff"} {
		check(t, os.WriteFile(path, []byte(damage), 0o600))
		record(12)
		history, err := host.Runs(hostabi.RunsQuery{Lane: "shop/session"})
		if err != nil || len(history.Usage) != 1 {
			t.Errorf("after %q: %v, %v", damage, history.Usage, err)
		}
	}
}

func TestSessionsSideBySideLoseNoReading(t *testing.T) {
	host := freshHost(t)
	var sessions sync.WaitGroup
	for agent := range 4 {
		sessions.Go(func() {
			// As a status line does, try again when the lock is busy.
			for range 100 {
				if _, err := host.RecordUsage(reading(fmt.Sprint(agent), 10)); err == nil {
					return
				}
			}
		})
	}
	sessions.Wait()
	if kept, err := host.RecordUsage(nil); err != nil || len(kept) != 4 {
		t.Error(kept, err)
	}
}

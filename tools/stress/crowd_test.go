//go:build linux

package stress_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const crowd = 500

// crowdOf runs a shell line that many times at once, and checks that each left one run and none is still listed.
func (h home) crowdOf(line string, before int) {
	began := time.Now()
	var group sync.WaitGroup
	for range crowd {
		group.Go(func() {
			command := h.command()
			command.Path, command.Args = "/bin/sh", []string{"sh", "-c", line, binary}
			if output, err := command.CombinedOutput(); err != nil || strings.Contains(string(output), "warning") {
				h.Errorf("%v: %s", err, output)
			}
		})
	}
	group.Wait()
	h.Logf("%d at once took %v", crowd, time.Since(began))
	kept, running := strings.Count(h.eta("", "export"), "\np,")-before, h.eta("", "watch", "--json")
	if kept != crowd || running != "[]" {
		h.Errorf("%d of %d runs are kept, and these are running: %.300s", kept, crowd, running)
	}
}

func TestCrowd(t *testing.T) {
	const run = `exec "$0" run --lane p sleep 0.3`
	for name, line := range map[string]string{
		"run": run, "record": `exec "$0" record p 1m`, "live": `exec "$0" live finish "$("$0" live start --lane p)"`,
	} {
		t.Run(name, func(t *testing.T) { newHome(t, 0).crowdOf(line, 0) })
	}
	t.Run("locked", func(t *testing.T) {
		h := newHome(t, 0)
		h.eta("", "record", "p", "1s")
		holder := must(sqlite3.Open(h.path("data.db")))
		defer holder.Close()
		check(holder.Exec("BEGIN IMMEDIATE"))
		h.crowdOf(run, 1)
	})
}

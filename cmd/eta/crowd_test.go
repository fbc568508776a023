//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

func TestParallelRunsAreAllKept(t *testing.T) {
	const atOnce = 16
	eta := liveEta(t)
	wave := func(total int) {
		t.Helper()
		var group sync.WaitGroup
		for range atOnce {
			group.Go(func() {
				if output := eta("run", "--lane", "p", "true"); strings.Contains(output, "warning") {
					t.Error(output)
				}
			})
			group.Go(func() { eta("live", "finish", eta("live", "start", "--lane", "p")) })
		}
		group.Wait()
		if kept, running := strings.Count(eta("export"), "\np,"), eta("watch", "--json"); kept != total || running != "[]" {
			t.Fatalf("%d of %d runs are kept, and these are running: %s", kept, total, running)
		}
	}
	wave(2 * atOnce) // into a new store

	store := filepath.Join(os.Getenv("ETA_HOME"), "data.db")
	holder, err := sqlite3.Open(store)
	if err != nil {
		t.Fatal(err)
	}
	if err := holder.Exec("BEGIN IMMEDIATE"); err != nil {
		t.Fatal(err)
	}
	wave(4 * atOnce) // while it is locked
	if err := holder.Close(); err != nil {
		t.Fatal(err)
	}

	if got := eta("forget", "p", "--json"); !strings.Contains(got, fmt.Sprint(4*atOnce)) || strings.Contains(eta("export"), "\np,") {
		t.Errorf("forget must take the pending runs too, and gave %s", got)
	}
	if _, err := os.Stat(store + "-pending"); err == nil {
		t.Error("pending runs are left")
	}
}

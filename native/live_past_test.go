package native

import (
	"testing"

	"github.com/eta/eta/core"
)

func TestLiveStepImportsNoPastRuns(t *testing.T) {
	home := newPastHome(t)
	home.sql(home.StatePath(), stateTables+delegated("parent", 60, 1_700_000_000))
	host, err := Open(Options{HermesHome: home.Path})
	home.must(err)
	_, err = host.Live(core.LiveEvent{Type: "start", SessionID: "a", AtOnce: true})
	home.must(err)
	if !absent(home.StorePath()) {
		t.Error("a live step wrote to the store")
	}
	if host.pastRuns().Imported != 1 {
		t.Error("there was nothing to import, so this shows nothing")
	}
}

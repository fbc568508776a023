package native

import (
	"cmp"
	"errors"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/hermes"
)

// pastStoreWait is short because the caller only asked to read, and the next call tries again.
const pastStoreWait = 500 * time.Millisecond

var pastLimits = hermes.PastLimits{Sessions: 4000, Runs: 6000, Time: 1500 * time.Millisecond}

// pastRuns copies a Hermes home's past subagent runs into that home's own store, once, and says how
// that went. It gives nil when there is nothing to read. A failure is a Reason, and leaves the
// reading to a later call.
func (h *Host) pastRuns() *hostabi.Import {
	if !h.usesHermesStore() {
		return nil
	}
	// Whoever reads the store next reports its faults.
	earlier, whole, err := h.impatientStore(hermesReadWait / 7).WholePast()
	if whole || err != nil || absent(h.storeHome.StatePath()) {
		return earlier
	}
	done := earlier
	wanted, err := h.readsHermesHistory()
	if wanted {
		done, err = h.importPast()
	}
	if err != nil {
		failure := *cmp.Or(earlier, &hostabi.Import{At: hostabi.InstantOf(h.now())})
		failure.Reason = whyNotRead(err)
		return &failure
	}
	return done
}

// readsHermesHistory is true only when every setting is known to allow it. The variable is how the plugin
// passes on Hermes's effective setting, which config.yaml alone may not show.
func (h *Host) readsHermesHistory() (bool, error) {
	if on, _ := parseReadHistory(cmp.Or(os.Getenv("ETA_READ_HISTORY"), "true")); !on {
		return false, nil
	}
	if on, err := h.ReadsHistory(); !on {
		return false, err
	}
	config, err := h.storeHome.Config()
	return err == nil && config.ReadHistory, err
}

func (h *Host) importPast() (*hostabi.Import, error) {
	keep, err := h.prepareToStore()
	if err != nil {
		return nil, err
	}
	// The hook has recorded whatever ended after its first run. A clock stopped in the past must not
	// hide runs from the only reading there will be.
	now := hostabi.InstantOf(h.now())
	cutOff, err := h.store.FirstEnd(hermes.HookSource, max(now, hostabi.InstantOf(time.Now())))
	if err != nil {
		return nil, err
	}
	past, err := h.storeHome.PastRuns(cutOff, pastLimits)
	if err != nil {
		return nil, err
	}
	return h.impatientStore(pastStoreWait).AddPast(past.Runs, hostabi.Import{At: now, Partial: past.Limit != "", Reason: past.Limit}, keep)
}

func whyNotRead(err error) string {
	if errors.Is(err, sqlite3.BUSY) {
		return "a database was busy, so eta will try again next time"
	}
	return err.Error()
}

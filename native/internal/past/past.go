// Package past imports the subagent runs that Hermes made before eta's plugin was there to record them.
package past

import (
	"cmp"
	"errors"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/settings"
	"github.com/eta/eta/native/internal/setup"
)

// storeWait is short because the caller only asked to read, and the next call tries again.
const storeWait = 500 * time.Millisecond

// markWait is for the look at whether the import is done, which comes before every read.
const markWait = 100 * time.Millisecond

// limits keep the one reading short, since a question waits for it.
var limits = hermes.PastLimits{Sessions: 4000, Runs: 6000, Time: 1500 * time.Millisecond}

// ImportOnce copies a Hermes home's past subagent runs into that home's own store, once, and says how
// that went. It gives nil when there is nothing to read. A failure is a Reason, and leaves the
// reading to a later call.
func ImportOnce(s *setup.Setup) *hostabi.Import {
	if !s.UsesHermesStore() {
		return nil
	}
	// Whoever reads the store next reports its faults.
	earlier, whole, err := s.ImpatientStore(markWait).WholePast()
	if whole || err != nil || machine.Absent(s.StoreHome.StatePath()) {
		return earlier
	}
	done := earlier
	wanted, err := Wanted(s)
	if wanted {
		done, err = copyRuns(s)
	}
	if err != nil {
		failure := *cmp.Or(earlier, &hostabi.Import{At: hostabi.InstantOf(s.Now())})
		failure.Reason = whyNotRead(err)
		return &failure
	}
	return done
}

// Wanted is true only when every setting is known to allow it. The variable is how the plugin
// passes on Hermes's effective setting, which config.yaml alone may not show.
func Wanted(s *setup.Setup) (bool, error) {
	if on, _ := settings.ParseReadHistory(cmp.Or(os.Getenv("ETA_READ_HISTORY"), "true")); !on {
		return false, nil
	}
	if on, err := s.Settings.ReadsHistory(); !on {
		return false, err
	}
	config, err := s.StoreHome.Config()
	return err == nil && config.ReadHistory, err
}

func copyRuns(s *setup.Setup) (*hostabi.Import, error) {
	keep, err := s.PrepareToStore()
	if err != nil {
		return nil, err
	}
	// The hook has recorded whatever ended after its first run. A clock stopped in the past must not
	// hide runs from the only reading there will be.
	now := hostabi.InstantOf(s.Now())
	cutOff, err := s.Store.FirstEnd(hermes.HookSource, max(now, hostabi.InstantOf(time.Now())))
	if err != nil {
		return nil, err
	}
	past, err := s.StoreHome.PastRuns(cutOff, limits)
	if err != nil {
		return nil, err
	}
	outcome := hostabi.Import{At: now, Partial: past.Limit != "", Reason: past.Limit}
	return s.ImpatientStore(storeWait).AddPast(past.Runs, outcome, keep)
}

func whyNotRead(err error) string {
	if errors.Is(err, sqlite3.BUSY) {
		return "a database was busy, so eta will try again next time"
	}
	return err.Error()
}

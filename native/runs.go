package native

import (
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/past"
	"github.com/eta/eta/native/internal/setup"
	"github.com/eta/eta/native/internal/store"
	"github.com/eta/eta/native/internal/usage"
)

// Runs reads stored runs, by lane and then by start. A store that does not exist has none.
// It honours every field of the query. One with Items and no Newest gives each item's latest 500 runs in each lane.
//
// It has one step that writes: before a Hermes home's store is first read, that home's past subagent
// runs are imported, unless read_history is off. The reply's Import says how that went.
func (h *Host) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	reader, imported := h.reader()
	history, err := reader.History(query)
	nothing := len(history.Runs) == 0 && len(history.Lanes) == 0
	if name := storedName(query.Lane); err == nil && nothing && name != query.Lane {
		renamed := query
		renamed.Lane = name
		history, err = reader.History(renamed)
	}
	history.Import = imported
	if query.Lane != "" {
		history.Usage = usage.Read(h.setup.Folder)
		history.RunningSeconds = h.driver.RunningSeconds(query.Lane)
	}
	return history, err
}

// ScanRuns shows visit what [Host.Runs] gives for a lane, or for all lanes, a page at a time and from one
// snapshot. It reuses the page. named says whether a run in any page has an item, a batch or tags.
func (h *Host) ScanRuns(lane string, visit func(page hostabi.Runs, named bool) error) error {
	reader, _ := h.reader()
	if name := storedName(lane); name != lane {
		asGiven, err := reader.History(hostabi.RunsQuery{Lane: lane, NamesOnly: true})
		if err != nil {
			return err
		}
		if len(asGiven.Lanes) == 0 {
			lane = name
		}
	}
	return reader.Scan(lane, visit)
}

// reader gives the store, once it has a Hermes home's past runs.
func (h *Host) reader() (store.Store, *hostabi.Import) {
	if !h.setup.UsesHermesStore() {
		return h.setup.Store, nil
	}
	return h.setup.ImpatientStore(setup.AgentReadWait), past.ImportOnce(h.setup)
}

// storedName is tried after the name as given, under which an earlier eta or hermes-eta may have stored runs.
func storedName(lane string) string {
	if lane == "" {
		return ""
	}
	return core.LaneName(lane)
}

// AppendRun stores a run durably and trims its lane to the keep_runs setting.
func (h *Host) AppendRun(run hostabi.Run) error { return h.setup.StoreRun(run, h.setup.Store.Append) }

// SpoolRun is [Host.AppendRun] for a caller that must not wait for a busy store. Every read shows the
// run at once, and this write or the next moves it into the store's file (docs/install.md#pending-runs).
func (h *Host) SpoolRun(run hostabi.Run) error { return h.setup.StoreRun(run, h.setup.Store.Deliver) }

// Forget removes every run of that lane, and of no lane whose name only starts so.
func (h *Host) Forget(lane string) (removed int, err error) {
	removed, err = h.setup.Store.Forget(lane)
	if name := storedName(lane); err == nil && removed == 0 && name != lane {
		return h.setup.Store.Forget(name)
	}
	return removed, err
}

// ResetCalibration clears the guesses of the selected runs, which are otherwise kept, and counts them.
func (h *Host) ResetCalibration(query hostabi.RunsQuery) (cleared int, err error) {
	if h.setup.Store.Path == "" {
		return 0, h.setup.NoFolder
	}
	return h.setup.Store.ClearGuesses(query)
}

// RecordUsage keeps an agent's readings for later forecasts, and gives all that are kept, even when they
// could not be saved. It writes only when a reading is news.
func (h *Host) RecordUsage(readings []hostabi.UsageReading) ([]hostabi.UsageReading, error) {
	return usage.Record(h.setup, readings)
}

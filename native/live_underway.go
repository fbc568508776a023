package native

import (
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/machine"
)

// runningSeconds gives the working time of each live run that will be recorded in a lane of this store.
// A session that cannot be read only makes the answer less exact, so it is passed over.
func (h *Host) runningSeconds(lane string) (seconds []float64) {
	if h.noFolder != nil {
		return nil
	}
	now := h.now()
	lane = storedName(lane)
	inLane := func(view core.RunEstimateView) bool {
		return view.Lane == lane && view.Batch == nil && view.StartedAt <= float64(now.UnixMilli())
	}
	model, _ := h.readModelSettings()
	keys, _ := h.liveFolder().Running()
	for _, key := range keys {
		session, _ := h.liveFolder().Load(key)
		if !session.Running() || !slices.ContainsFunc(session.State.Views(), inLane) {
			continue
		}
		if !machine.SameFile(session.Store, h.store.Path) {
			continue
		}
		session = h.tickIfDue(session, model.on) // which drops the runs that have died
		if !session.Running() {
			continue
		}
		for _, view := range session.State.Views() {
			if inLane(view) {
				seconds = append(seconds, core.EstimateReadout(view, now).WorkedMs/1000)
			}
		}
	}
	return seconds
}

package driver

import (
	"slices"

	"github.com/eta/eta/core"
)

// RunningSeconds gives the working time of each live run that will be recorded in a lane of this store.
// A session that cannot be read only makes the answer less exact, so it is passed over.
func (d *Driver) RunningSeconds(lane string) (seconds []float64) {
	if d.NoFolder != nil {
		return nil
	}
	now := d.Now()
	lane = core.LaneName(lane)
	inLane := func(view core.RunEstimateView) bool {
		return view.Lane == lane && view.Batch == nil && view.StartedAt <= float64(now.UnixMilli())
	}
	modelOn := d.model().On
	keys, _ := d.sessionFolder().Running()
	for _, key := range keys {
		session, _ := d.sessionFolder().Load(key)
		if !session.Running() || !slices.ContainsFunc(session.State.Views(), inLane) {
			continue
		}
		if !d.isThisStore(session.Store) {
			continue
		}
		session = d.tickIfDue(session, modelOn) // which drops the runs that have died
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

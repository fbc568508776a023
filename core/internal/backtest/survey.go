package backtest

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Both chosen, to keep a replay of any store within some tens of megabytes.
const (
	// mostNamedRuns is how many of the newest runs that name an item can be seen from another lane.
	mostNamedRuns = 100_000
	// runsAtOnce is how many runs are read back together to be replayed.
	runsAtOnce = 20_000
)

// surveyed is what must be known of all the history before any of it is replayed.
type surveyed struct {
	listing evidence.Listing
	counts  map[string]int
	// named holds runs that name an item, oldest first.
	named []hostabi.Run
	// pass is nil when the listing holds the one lane.
	pass *evidence.Pass
}

func survey(source evidence.Source, lane string) (surveyed, error) {
	if lane != "" {
		return surveyLane(source, request.LaneName(lane))
	}
	s := surveyed{counts: map[string]int{}}
	pass, err := source.StartPass()
	if err != nil {
		return s, err
	}
	err = pass.Each(func(lane string, runs []hostabi.Run) {
		s.counts[lane] = len(runs)
		for i := range runs {
			if runs[i].Item != "" {
				s.named = append(s.named, runs[i])
			}
		}
		if len(s.named) > mostNamedRuns+mostNamedRuns/2 {
			s.keepNewestNamed()
		}
	})
	if err != nil {
		return s, err
	}
	s.keepNewestNamed()
	s.pass = pass
	s.listing = pass.Listing
	return s, nil
}

func (s *surveyed) keepNewestNamed() {
	history.Sort(s.named)
	s.named = slices.Delete(s.named, 0, max(len(s.named)-mostNamedRuns, 0))
}

func surveyLane(source evidence.Source, lane string) (surveyed, error) {
	listing, err := source.ListLane(lane)
	s := surveyed{listing: listing, counts: map[string]int{lane: len(listing.Runs)}}
	if err != nil {
		return s, err
	}
	items := map[string]bool{}
	for i := range listing.Runs {
		items[listing.Runs[i].Item] = true
	}
	delete(items, "")
	s.named, err = source.RunsOfItems(items, mostNamedRuns+len(listing.Runs))
	return s, err
}

// eachOf replays some lanes, in order, until one fails.
func (s *surveyed) eachOf(lanes []string, replay func(lane string, runs []hostabi.Run) error) error {
	if s.pass == nil && len(lanes) > 0 {
		return replay(lanes[0], s.listing.Runs)
	}
	for len(lanes) > 0 {
		taken := 0
		for runs := 0; taken < len(lanes) && runs < runsAtOnce; taken++ {
			runs += s.counts[lanes[taken]]
		}
		var failure error
		_, err := s.pass.Revisit(lanes[:taken], func(lane string, runs []hostabi.Run) {
			if failure == nil {
				failure = replay(lane, runs)
			}
		})
		if err != nil || failure != nil {
			return cmp.Or(err, failure)
		}
		lanes = lanes[taken:]
	}
	return nil
}

package evidence

import (
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Listing is run history by lane.
type Listing struct {
	Recorded
	Lanes map[string][]hostabi.Run
	// Nearest is the recorded lane that a lane with no runs may have meant.
	Nearest string
}

// List reads one lane, or all of them when lane is empty.
func (s Source) List(lane string) (Listing, error) {
	if lane == "" {
		all, err := s.AllLanes()
		return Listing{Recorded: all, Lanes: all.ByLane()}, err
	}
	lane = request.LaneName(lane)
	recorded, err := s.Lane(lane)
	listing := Listing{Recorded: recorded, Lanes: map[string][]hostabi.Run{lane: recorded.Runs}}
	if err != nil || len(recorded.Runs) > 0 {
		return listing, err
	}
	all, err := s.AllLanes()
	listing.Nearest = all.NearestLane(lane)
	return listing, err
}

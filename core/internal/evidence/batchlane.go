package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// laneAskedAbout is the lane that a question names, or else the one that holds its batch. It is empty when
// there is neither.
func (s Source) laneAskedAbout(args request.EstimateArgs) (string, error) {
	if args.Batch == "" || args.Lane != "" || args.KanbanAssignee != "" || args.CronJob != "" {
		return args.Lane, nil
	}
	all, err := s.everyLane().ofBatch(args.Batch).all()
	if err != nil {
		return "", err
	}
	holders := map[string]bool{}
	for i := range all.Runs {
		holders[all.Runs[i].Lane] = true
	}
	lanes := slices.Sorted(maps.Keys(holders))
	itemsNameLanes := slices.ContainsFunc(args.Items, func(item request.Item) bool { return item.Lane != "" })
	switch {
	case len(lanes) == 1:
		return lanes[0], nil
	case len(lanes) == 0 || itemsNameLanes:
		return "", nil
	}
	return "", severalLanesError(args.Batch, lanes)
}

func severalLanesError(batch string, lanes []string) error {
	const mostNamed = 8
	var names []string
	for _, lane := range lanes[:min(len(lanes), mostNamed)] {
		names = append(names, fmt.Sprintf("%q", lane))
	}
	if len(lanes) > mostNamed {
		names = append(names, fmt.Sprintf("%d more", len(lanes)-mostNamed))
	}
	return request.Errorf(request.MissingArgument,
		"%s is required, as %d lanes have a batch %.80q: %s. To ask about them as one, import their runs into one lane",
		request.Arg("lane"), len(lanes), batch, strings.Join(names, ", "))
}

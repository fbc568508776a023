package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

// listFlags give estimate's lists of objects.
func listFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "item", Usage: "the `NAME` of an item that is left; repeat it for each, in order"},
		&cli.StringSliceFlag{
			Name: "items", TakesFile: true,
			Usage: "the items that are left, from this `FILE` (- for standard input): names one a line, or JSON",
		},
		tagFlag("what is known of every item"),
		&cli.StringSliceFlag{
			Name:  "limits",
			Usage: "usage windows, as `JSON` with used_percent, resets_at, window_minutes and percent_per_run",
		},
	}
}

func maxItems() int {
	fields := argumentsOf[core.EstimateArgs]()
	return fields[slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == "items" })].MaxCount
}

// listedItems gives the items of each --items file, then each --item.
func (in invocation) listedItems() (items []core.Item, err error) {
	for _, path := range in.StringSlice("items") {
		if path == "-" && slices.Contains(in.StringSlice("runs"), "-") {
			return nil, errors.New("--items and --runs cannot both read standard input; put one in a file")
		}
		listed, err := readItemsFile(path)
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 && !in.IsSet("batch") && !in.IsSet("remaining-items") {
			return nil, fmt.Errorf("%s lists no items; give their names one a line, or as JSON", fileName(path))
		}
		// An empty list is not nil: with a batch it says that nothing is running.
		items = append(append([]core.Item{}, items...), listed...)
	}
	for _, name := range in.StringSlice("item") {
		if name == "" {
			return nil, errors.New("--item is empty; name an item or leave it out")
		}
		items = append(items, core.Item{Item: name})
	}
	return items, nil
}

func (in invocation) usageLimits() (limits []core.UsageLimit, err error) {
	for _, text := range in.StringSlice("limits") {
		if !json.Valid([]byte(text)) {
			return nil, errors.New(`--limits must be JSON, such as '{"used_percent": 70, "percent_per_run": 5, ` +
				`"window_minutes": 300, "resets_at": "2027-01-05T14:00:00Z"}'`)
		}
		args, err := decode[core.EstimateArgs](map[string]any{"limits": json.RawMessage(text)})
		if err != nil {
			return nil, err
		}
		// An empty list is not nil, so that it turns the learned limits off.
		if limits == nil {
			limits = []core.UsageLimit{}
		}
		limits = append(limits, args.Limits...)
	}
	return limits, nil
}

// tagEveryItem spells out the items that were only counted, because tags belong to items. An item's own
// tag wins.
func tagEveryItem(args *core.EstimateArgs, tags hostabi.Tags) error {
	if tags.IsZero() {
		return nil
	}
	count, err := countToTag(*args)
	if err != nil {
		return err
	}
	args.Items = append(args.Items, make([]core.Item, count-len(args.Items))...)
	for i := range args.Items {
		args.Items[i].Tags, err = mergeTags(tags, args.Items[i].Tags)
		if err != nil {
			return fmt.Errorf("items[%d] with --tag: %w", i, err)
		}
	}
	return nil
}

func countToTag(args core.EstimateArgs) (int, error) {
	listed := max(len(args.Items), len(args.RunningMinutes))
	switch {
	case args.KanbanAssignee != "" || args.CronJob != "":
		return 0, errors.New("--tag describes a lane's items, not a kanban board's or a cron job's; leave it out")
	case args.RemainingItems == nil && listed == 0 && args.Batch != "":
		return 0, errors.New("--tag describes the items that you list or count; add --item, --items or --remaining")
	case args.RemainingItems == nil:
		return max(listed, 1), nil
	case *args.RemainingItems > maxItems():
		return 0, fmt.Errorf("--tag can describe at most %d items; leave it out, or ask about fewer", maxItems())
	}
	return max(listed, *args.RemainingItems), nil
}

func mergeTags(shared, own hostabi.Tags) (hostabi.Tags, error) {
	if own.IsZero() {
		return shared, nil
	}
	values := shared.Values()
	maps.Copy(values, own.Values())
	return hostabi.NewTags(values)
}

// startFirstItems reads "--item a --running-minutes 3" as a having run for 3 minutes.
func startFirstItems(args *core.EstimateArgs) {
	started := slices.ContainsFunc(args.Items, func(item core.Item) bool { return item.RunningMinutes != nil })
	if started || len(args.RunningMinutes) == 0 || len(args.RunningMinutes) > len(args.Items) {
		return
	}
	for i, minutes := range args.RunningMinutes {
		args.Items[i].RunningMinutes = &minutes
	}
	args.RunningMinutes = nil
}

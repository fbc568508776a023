package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/scriptrun"
)

func liveItemCommand() *cli.Command {
	return &cli.Command{
		Name: "item", Usage: "Record an item of a batch that has ended", ArgsUsage: "<id> <name>",
		Description: `Examples:
  id=$(eta live start --lane eval --total 200)
  eta live item $id task-17                     it began when the item before it ended
  eta live item $id task-18 --failed --took 40s`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "failed", Usage: "record it as a failure", DisableDefaultText: true},
			&cli.StringFlag{Name: "took", Usage: "its `LENGTH`, such as 40s or 2m30s; give it when items run side by side"},
			tagFlag("what was known of the item before it started"),
		},
		Action: action(liveItem),
	}
}

func liveItem(in invocation) error {
	if err := in.wantArguments(2, 2); err != nil {
		return err
	}
	id := scriptrun.ID(in.Args().First())
	event := id.Event("item")
	event.Item = in.Args().Get(1)
	if strings.TrimSpace(event.Item) == "" {
		return errors.New("the item's name is empty; name it, or report a count with: eta live todo $id DONE TOTAL")
	}
	if in.Bool("failed") {
		event.Outcome = "failed"
	}
	tags, err := parseTags(in.StringSlice("tag"))
	if err != nil {
		return err
	}
	event.Tags = tags
	if in.IsSet("took") {
		took, err := time.ParseDuration(strings.ReplaceAll(in.String("took"), " ", ""))
		if err != nil || took < 0 {
			return fmt.Errorf("--took must be a length with its unit, such as 40s, 1.5m or 2h10m, not %.60q", in.String("took"))
		}
		event.TookMs = new(took.Seconds() * 1000)
	}
	reply, err := id.Send(in.host, event)
	if err != nil {
		return err
	}
	return in.show(replyFor(id, reply), func() {})
}

// batchTotal is 0 without --total.
func (in invocation) batchTotal() (int, error) {
	if !in.IsSet("total") {
		return 0, nil
	}
	if in.IsSet("parent") || in.IsSet("item") {
		return 0, errors.New("--total starts a whole batch, so leave out --parent and --item; they are for its items")
	}
	// Some systems' wc pads its count with spaces.
	total, err := strconv.Atoi(strings.TrimSpace(in.String("total")))
	if err != nil || total < 1 {
		return 0, fmt.Errorf("--total must be a whole number of items, 1 or more, not %.60q", in.String("total"))
	}
	return total, nil
}

package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/cmd/eta/internal/timed"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const runName = "run"

func runCommand() *cli.Command {
	return &cli.Command{
		Name: runName, Usage: "Run a command with a countdown, and remember how long it took", ArgsUsage: "[--lane LANE] -- COMMAND...",
		Description: `Examples:
  eta run -- make test
  eta run --lane deploy -- ./deploy.sh --prod
  eta run --lane render --item intro --tag frames=240 -- ./render.sh intro
  eta run --by 17:00 --notify 'notify-send eta "$ETA_MESSAGE"' -- make release`,
		Flags: withWalkAwayFlags(withNameFlags(
			&cli.StringFlag{Name: "lane", Usage: "use this `LANE` in place of one named for the project and the command"},
		)),
		// The host is not opened here: a fault in it must not stop the command.
		Action: func(c *cli.Context) error {
			in := invocation{Context: c, errOut: c.App.ErrWriter.(*term.Screen)}
			if err := in.wantArguments(1, -1); err != nil {
				return err
			}
			names, err := in.runNames()
			if err != nil {
				return err
			}
			open := func(storeWait time.Duration) (*native.Host, error) {
				// A stopped clock could time nothing.
				return openHost(c, func(options *native.Options) { options.StoreWait, options.Now = storeWait, time.Time{} })
			}
			now := time.Now()
			if c.IsSet("by") || c.IsSet("notify") {
				now = localNowOrElse(now, open)
			}
			var deadline time.Time
			if c.IsSet("by") {
				deadline, err = core.ParseDeadline(c.String("by"), now)
			}
			if err != nil {
				return err
			}
			timed.Command{
				Words: c.Args().Slice(), Lane: c.String("lane"), Open: open,
				Item: names.item, Tags: names.tags, Batch: names.batch,
				Deadline: deadline, Notify: c.String("notify"), Zone: now.Location(),
			}.Run(in.errOut)
			return nil
		},
	}
}

// localNowOrElse gives the time in the answers' zone. Broken settings cost only that zone, and are reported later.
func localNowOrElse(fallback time.Time, open func(time.Duration) (*native.Host, error)) time.Time {
	host, err := open(0)
	if err != nil {
		return fallback
	}
	now, err := core.LocalNow(host, core.Context{})
	if err != nil {
		return fallback
	}
	return now
}

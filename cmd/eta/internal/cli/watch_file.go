package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/cmd/eta/internal/logwatch"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// withLogFlags adds the options of eta watch FILE.
func withLogFlags(flags []cli.Flag) []cli.Flag {
	flags = withWalkAwayFlags(append(flags,
		&cli.IntFlag{Name: "total", Usage: "the batch has `N` items in all", DefaultText: "as in earlier batches"},
		&cli.StringSliceFlag{Name: "items", Usage: "the batch's items, from this `FILE`: names one a line, or JSON", TakesFile: true},
		&cli.StringSliceFlag{Name: "runs", Usage: "go by this earlier `LOG` and not the store; repeat it for each", TakesFile: true},
		&cli.StringFlag{Name: "lane", Usage: "learn from this `LANE` and store the batch in it"},
		&cli.StringFlag{Name: "lanes", Aliases: shortNames["lanes"], Usage: "how many run at once, if the log misleads"},
	))
	return withReadingFlagsUnder("Reading the log:", flags)
}

func watchFile(in invocation) error {
	options, err := in.logOptions()
	if err != nil {
		return err
	}
	watcher, err := logwatch.Open(in.host, options)
	if err != nil {
		return err
	}
	defer watcher.Close()
	show := in.follow
	if in.String("notify") == "" && watcher.AwaitCopy() {
		show = in.printOnce
	}
	status, err := show(in.shownInLists(watcher.Look))
	if err != nil || !in.Bool("json") {
		return err
	}
	for _, note := range status.Notes {
		in.errOut.Line(term.Dim, note)
	}
	return nil
}

func (in invocation) printOnce(work follow.Work) (follow.Status, error) {
	follower, err := in.follower(work)
	if err != nil {
		return follow.Status{}, err
	}
	status, err := work(in.Context.Context)
	if err != nil {
		return status, err
	}
	return status, in.show(status.Answer, func() { in.out.Batch(follower.View(status)) })
}

func (in invocation) logOptions() (logwatch.Options, error) {
	options := logwatch.Options{
		Path: in.Args().First(), Total: in.Int("total"), EarlierLogs: in.StringSlice("runs"), Replay: in.IsSet("now"),
		Once: !in.keepsFollowing(),
	}
	if err := in.checkLogFlags(); err != nil {
		return options, err
	}
	var readingErr, argsErr, deadlineErr error
	options.Reading, readingErr = in.readingOptions()
	if in.IsSet("lanes") {
		options.Args, argsErr = decode[core.EstimateArgs](map[string]any{"lanes": in.String("lanes")})
	}
	options.Args.Deadline, deadlineErr = in.deadline()
	for _, path := range in.StringSlice("items") {
		items, err := readItemsFile(path)
		if err != nil {
			return options, err
		}
		if len(items) == 0 {
			return options, fmt.Errorf("%s lists no items; give their names one a line, or as JSON", fileName(path))
		}
		options.Items = append(options.Items, items...)
	}
	return options, cmp.Or(readingErr, argsErr, deadlineErr)
}

func (in invocation) checkLogFlags() error {
	paths := slices.Concat(in.Args().Slice(), in.StringSlice("runs"), in.StringSlice("items"))
	first := slices.Index(paths, "-")
	switch {
	case in.NArg() > 1:
		return errors.New("watch follows one log; put --runs before each earlier one")
	case first >= 0 && slices.Contains(paths[first+1:], "-"):
		return errors.New("only one of the log, --runs and --items can be standard input; put the others in files")
	case first == 0 && term.InputIsTerminal():
		return errors.New("standard input is the terminal; pipe a log in, as in: go test -json ./... | eta watch -")
	case in.IsSet("total") && in.Int("total") < 1:
		return errors.New("--total counts all of the batch's items, so it must be at least 1")
	}
	return nil
}

// refuseLogFlags is for eta watch with no log, where they would do nothing.
func refuseLogFlags(c *cli.Context) error {
	for _, flag := range withLogFlags(nil) {
		if name := flag.Names()[0]; c.IsSet(name) {
			return fmt.Errorf("--%s is for following a batch; name its log, as in: eta watch jobs.log --total 200", name)
		}
	}
	return nil
}

package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/typed"
)

func estimateCommand() *cli.Command {
	return &cli.Command{
		Name: "estimate", Usage: "Forecast when some work will be done", ArgsUsage: "[lane] [remaining] [ahead]",
		Description: `The word "estimate" may be left out. Minutes may also be written 90s, 6m or 1h30m.

Examples:
  eta writer 14 --lanes 2 --by 17:00
  eta @writer
  eta cron nightly-report
  eta estimate --lane tests --remaining 40 --lanes 8 --retry-failures=false
  eta estimate --lane tests --items left.txt -j 8 --timeline
  eta render --item intro --tag frames=240
  eta ci --batch 8412
  eta estimate --remaining 5 --avg-run-minutes 6 --waiting-on "you approve the plan"
  gh run list --json workflowName,status,conclusion,startedAt,updatedAt |
    eta estimate --runs - --lane CI`,
		Flags:  withRunsFlags(withFlags[core.EstimateArgs](listFlags())),
		Action: action(estimate),
	}
}

func estimate(in invocation) error {
	if in.NArg() == 1 && strings.EqualFold(in.Args().First(), "cron") && !in.IsSet("lane") && !in.countsItems() {
		return listCronJobs(in)
	}
	args, err := in.estimateArgs()
	if err != nil {
		return err
	}
	tags, err := parseTags(in.StringSlice("tag"))
	if err != nil {
		return err
	}
	args.Items, err = in.listedItems()
	if err != nil {
		return err
	}
	args.Limits, err = in.usageLimits()
	if err != nil {
		return err
	}
	args.Curve = args.Curve || in.out.Terminal && !in.Bool("json")
	req := core.Request[core.EstimateArgs]{Args: args}
	if in.IsSet("runs") {
		req, err = in.askOfFile(args)
		if err != nil {
			return err
		}
	}
	if err := tagEveryItem(&req.Args, tags); err != nil {
		return err
	}
	startFirstItems(&req.Args)
	answer, err := core.Estimate(in.host, req)
	if err != nil {
		return err
	}
	return in.show(answer, func() { in.out.Answer(answer, adviceFor) })
}

// estimateArgs reads the flags, then lets the words fill what they leave open.
func (in invocation) estimateArgs() (core.EstimateArgs, error) {
	values := flagValues[core.EstimateArgs](in.Context)
	words := in.Args().Slice()
	if in.IsSet("lane") && len(words) > 0 {
		words = append([]string{"--lane", in.String("lane")}, words...)
		delete(values, "lane")
	}
	fromWords, ok := core.CommandArguments(words)
	if !ok || len(fromWords) == 1 && fromWords["lane"] != "" && !in.countsItems() {
		return core.EstimateArgs{}, in.notAQuestion(words)
	}
	for name := range maps.Keys(fromWords) {
		if _, twice := values[name]; twice {
			return core.EstimateArgs{}, fmt.Errorf("%s is given twice, as a word and as an option; leave one out", in.flagFor(name))
		}
		values[name] = fromWords[name]
	}
	args, err := decode[core.EstimateArgs](values)
	if err != nil && len(words) > 0 && (slices.Contains(words, "by") || typed.Nearest(words[0], commandNames(in.App.Commands)) != "") {
		return args, fmt.Errorf("%w; %w", err, in.notAQuestion(words))
	}
	return args, err
}

func (in invocation) countsItems() bool {
	counting := []string{"remaining-items", "running-minutes", "runs", "item", "items", "tag", "batch"}
	return slices.ContainsFunc(counting, in.IsSet)
}

func (in invocation) notAQuestion(words []string) error {
	if slices.Contains(words[1:], "by") {
		return errors.New("a deadline is an option, as in: eta writer 14 --by 17:00")
	}
	if command := typed.Nearest(words[0], commandNames(in.App.Commands)); command != "" {
		return fmt.Errorf("%q is not a command; did you mean %q?", words[0], command)
	}
	if len(words) == 1 {
		return fmt.Errorf("say how many items remain, as in: eta %s 3 (for the commands: eta help)", shellquote.Join(words[0]))
	}
	return errors.New("usage: eta <lane> <remaining> [ahead], eta @<assignee> [board] or eta cron <job> [remaining]; " +
		"put a name with spaces in quotes")
}

package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

func recordRunCommand() *cli.Command {
	return &cli.Command{
		Name: "record", Usage: "Store one run that has just finished", ArgsUsage: "<lane> <duration>",
		Description: `A duration is 90s, 6m or 1h30m; a bare number is minutes.

Examples:
  eta record writer 6m
  eta record ci 90s --failed
  eta record render 4m --item intro --tag frames=240 --batch monday`,
		Flags: withNameFlags(
			laneFlag(),
			&cli.BoolFlag{Name: "failed", Usage: "the run failed", DisableDefaultText: true},
			&cli.StringFlag{
				Name:  "guess-minutes",
				Usage: "the first, uncorrected `GUESS` at its length, so that later guesses can be corrected",
			},
			&cli.StringFlag{Name: "id", Usage: "a `NAME` for this run; recording it again does nothing"},
		),
		Action: action(recordRun),
	}
}

func recordRun(in invocation) error {
	args, err := in.recordArgs()
	if err != nil {
		return err
	}
	reply, err := core.RecordRun(in.host, core.Request[core.RecordRunArgs]{Args: args})
	if err != nil {
		return err
	}
	return in.show(reply, func() {
		length := core.FormatDuration(*args.DurationMinutes * 60)
		in.out.Linef(term.Plain, "Recorded %s in %s: %s.", length, reply.Lane, reply.Stats.Summary())
	})
}

func (in invocation) recordArgs() (core.RecordRunArgs, error) {
	words := in.Args().Slice()
	if in.IsSet("lane") {
		words = append([]string{in.String("lane")}, words...)
	}
	if len(words) < 2 {
		return core.RecordRunArgs{}, in.usage()
	}
	names, err := in.runNames()
	if err != nil {
		return core.RecordRunArgs{}, err
	}
	return decode[core.RecordRunArgs](map[string]any{
		"lane": words[0], "duration_minutes": strings.Join(words[1:], " "), "ok": !in.Bool("failed"),
		"id": in.String("id"), "guess_minutes": in.String("guess-minutes"),
		"item": names.item, "tags": names.tags, "batch": names.batch,
	})
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "Print the stored runs as CSV, or as JSON Lines with --json", ArgsUsage: "[lane]",
		Description: `Example:
  eta export > runs.csv`,
		Flags:  []cli.Flag{laneFlag()},
		Action: action(export),
	}
}

func export(in invocation) error {
	if err := in.wantArguments(0, 1); err != nil {
		return err
	}
	history, err := in.host.Runs(hostabi.RunsQuery{Lane: in.lane()})
	switch {
	case err != nil:
		return err
	case len(history.Runs) == 0 && in.lane() != "":
		return in.noSuchLane(in.lane())
	case in.Bool("json"):
		return exportJSONLines(in.out, history.Runs)
	case in.out.Terminal: // CSV has no escapes, so only a file or a pipe gets the text as it is
		for i := range history.Runs {
			run := &history.Runs[i]
			run.Lane, run.ID, run.Source = term.Escape(run.Lane), term.Escape(run.ID), term.Escape(run.Source)
			run.Item, run.Batch = term.Escape(run.Item), term.Escape(run.Batch)
			run.Tags = escapeTags(run.Tags)
		}
	}
	return core.WriteRunsCSV(in.out, history.Runs)
}

func escapeTags(tags hostabi.Tags) hostabi.Tags {
	values := map[string]any{}
	for key, value := range tags.Values() {
		if text, isText := value.(string); isText {
			value = term.Escape(text)
		}
		values[term.Escape(key)] = value
	}
	escaped, _ := hostabi.NewTags(values) // tags that escaping takes past the limit are not shown
	return escaped
}

func exportJSONLines(out *term.Screen, runs hostabi.Runs) error {
	for some := range slices.Chunk(runs, 1000) {
		var lines strings.Builder
		if err := core.WriteRunsJSONLines(&lines, some); err != nil {
			return err
		}
		out.Put(escapeJSON(lines.String()))
	}
	return nil
}

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name: "forget", Usage: "Remove a lane's runs", ArgsUsage: "<lane>",
		Description: `Example, keeping a copy:
  eta export writer > writer.csv && eta forget writer`,
		Flags:  []cli.Flag{laneFlag()},
		Action: action(forget),
	}
}

func forget(in invocation) error {
	if in.lane() == "" || in.NArg() > 1 {
		return errors.New("name one lane, as in: eta forget writer")
	}
	removed, err := in.host.Forget(in.lane())
	if err != nil {
		return err
	}
	if removed == 0 {
		return in.noSuchLane(in.lane())
	}
	return in.show(map[string]any{"lane": in.lane(), "removed": removed}, func() {
		in.out.Linef(term.Plain, "Removed %s of %s.", core.FormatPlural(removed, "run"), in.lane())
	})
}

func laneFlag() cli.Flag {
	return &cli.StringFlag{Name: "lane", Usage: "the same as the lane argument"}
}

func (in invocation) lane() string {
	return strings.TrimSpace(cmp.Or(in.String("lane"), in.Args().First()))
}

// noSuchLane borrows the history op's note, which names the nearest lane.
func (in invocation) noSuchLane(lane string) error {
	reply, err := core.History(in.host, core.Request[core.HistoryArgs]{Args: core.HistoryArgs{Lane: lane}})
	if err != nil {
		return err
	}
	if len(reply.Notes) == 0 {
		return fmt.Errorf("lane %q has no runs of its own; eta history lists the lanes", lane)
	}
	return errors.New(reply.Notes[0])
}

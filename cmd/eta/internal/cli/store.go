package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runcsv"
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
	var table *runcsv.Writer
	empty := true
	err := in.host.ScanRuns(in.lane(), func(page hostabi.Runs, named bool) error {
		empty = false
		if in.Bool("json") {
			return exportJSONLines(in.out, page)
		}
		if table == nil {
			table = runcsv.NewWriter(in.out, named)
		}
		if in.out.Terminal { // CSV has no escapes, so only a file or a pipe gets the text as it is
			escapeRuns(page)
		}
		return table.Write(page)
	})
	switch {
	case err != nil || !empty:
		return err
	case in.lane() != "":
		return in.noSuchLane(in.lane())
	case in.Bool("json"):
		return nil
	}
	return core.WriteRunsCSV(in.out, nil) // the header alone
}

func escapeRuns(runs hostabi.Runs) {
	for i := range runs {
		run := &runs[i]
		run.Lane = term.Escape(run.Lane)
		run.ID = term.Escape(run.ID)
		run.Source = term.Escape(run.Source)
		run.Item = term.Escape(run.Item)
		run.Batch = term.Escape(run.Batch)
		run.Tags = escapeTags(run.Tags)
	}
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
	var lines strings.Builder
	if err := core.WriteRunsJSONLines(&lines, runs); err != nil {
		return err
	}
	_, err := out.WriteString(escapeJSON(lines.String()))
	return err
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

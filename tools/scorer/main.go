// Command scorer is the program behind tools/score.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

const usage = `usage: tools/score [--questions N] [--seed N] [--anonymous] [--json] [DIR]

Replays each file in DIR through eta, which sees only the runs that had ended when it is asked.
A file can be anything that eta import reads. With no DIR, it scores invented traces.

  --questions N   how many of each kind to ask of each trace (default 300)
  --seed N        chooses the questions, and the invented runs (default 1)
  --anonymous     asks the named kinds with their names, tags and batches hidden
  --json          prints the figures as JSON

Kinds of question; a failed item is retried in next, serial, parallel and cold:
  next            one item
  running         one run, part-way through
  serial          8 items in a row
  parallel        24 items on 4 workers
  cold            3 items, from only 1 to 4 runs
  named ...       next, running and parallel with the names and tags of the runs that came next
  named batch     the real end of a batch of 20 or more, from part-way through

Columns:
  loss vs         pinball loss on log time, over the formula's or plain resampling's; under 1 is better
  miss            the typical factor between the likely time and the real one
  done by         the share of work done by likely and by worst; 50% and 90% are honest

Each trace and kind counts equally in a row. A question that the formula refuses is left out, and
one that only eta refuses counts as a forecast of 366 days.
`

const mostQuestions = 100_000

type options struct {
	folder    string
	questions int
	seed      uint64
	anonymous bool
	json      bool
}

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "score:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	chosen, err := parse(args)
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stdout, usage)
		return err
	}
	if err != nil {
		return fmt.Errorf("%w; see tools/score --help", err)
	}
	traces, err := loadTraces(chosen, stderr)
	if err != nil {
		return err
	}
	var cells []cell
	for _, trace := range traces {
		scored, err := scoreTrace(trace, chosen)
		if err != nil {
			return fmt.Errorf("%q: %w", trace.name, err)
		}
		if len(scored) == 0 {
			fmt.Fprintf(stderr, "score: left out %q: it needs a lane of %d runs, with some ended before others start\n",
				trace.name, fewestLaneRuns)
		}
		cells = append(cells, scored...)
	}
	if len(cells) == 0 {
		return errors.New("no trace has enough runs to score")
	}
	if chosen.json {
		return json.NewEncoder(stdout).Encode(newReport(cells))
	}
	return newReport(cells).print(stdout)
}

func parse(args []string) (options, error) {
	var chosen options
	flags := flag.NewFlagSet("score", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&chosen.questions, "questions", 300, "")
	flags.Uint64Var(&chosen.seed, "seed", 1, "")
	flags.BoolVar(&chosen.anonymous, "anonymous", false, "")
	flags.BoolVar(&chosen.json, "json", false, "")
	if err := flags.Parse(args); err != nil {
		return chosen, err
	}
	if flags.NArg() > 0 {
		// Flags may follow the folder too.
		chosen.folder = flags.Arg(0)
		if chosen.folder == "" {
			return chosen, errors.New("the folder's name is empty")
		}
		if err := flags.Parse(flags.Args()[1:]); err != nil {
			return chosen, err
		}
	}
	if flags.NArg() > 0 {
		return chosen, fmt.Errorf("give one folder, not also %q", flags.Arg(0))
	}
	if chosen.questions < fewestQuestions || chosen.questions > mostQuestions {
		return chosen, fmt.Errorf("--questions must be from %d to %d", fewestQuestions, mostQuestions)
	}
	return chosen, nil
}

package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "Store past runs from files", ArgsUsage: "FILE... (- for standard input)",
		Description: `Reads CSV, TSV, JSON, JSON Lines, JUnit XML, go test -json, GitHub, GitLab, CircleCI and Jenkins JSON,
GNU parallel job logs, Nextflow traces and sacct, and Claude Code's and Codex's transcripts or their folders.
Importing the same runs again adds nothing.

Examples:
  eta import builds.csv
  eta import ~/.claude ~/.codex
  eta import jobs.tsv --lane render --start-column began --duration-column mins --duration-unit m
  eta import run_results.json --lane-column unique_id --start-column timing.started_at
  eta import tests.csv --lane e2e --item-column test --batch-column build --tag-column browser
  gh run list -L 500 --json databaseId,attempt,workflowName,status,conclusion,startedAt,updatedAt |
    eta import - --lane-prefix myrepo/`,
		Flags:  withReadingFlags(nil),
		Action: action(importFiles),
	}
}

type importReply struct {
	Files       []importedFile     `json:"files"`
	Transcripts *transcript.Report `json:"transcripts,omitempty"`
	native.ImportReport
}

// importedFile is a RunFile with a count in place of its runs.
type importedFile struct {
	File string `json:"file"`
	core.RunFile
	Runs int `json:"runs"`
}

func importFiles(in invocation) error {
	options, err := in.readingOptions()
	if err != nil {
		return err
	}
	paths := in.Args().Slice()
	if len(paths) == 0 && !term.InputIsTerminal() {
		paths = []string{"-"}
	} else if err := in.wantArguments(1, -1); err != nil {
		return err
	}
	transcripts, err := areTranscripts(paths)
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	if transcripts {
		return importTranscripts(in, paths, options)
	}
	var reply importReply
	var runs []hostabi.Runs
	for _, path := range paths {
		file, err := in.readRuns(path, options)
		if err != nil {
			return fmt.Errorf("nothing was imported: %w", err)
		}
		runs = append(runs, file.Runs)
		reply.Files = append(reply.Files, importedFile{fileName(path), file, len(file.Runs)})
	}
	progress := term.NewProgress(in.errOut)
	reply.ImportReport, err = in.host.Import(runs, func(done, total int) {
		progress.Show("Storing runs: %s of %s", core.FormatCount(done), core.FormatCount(total))
	})
	progress.Done()
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	return in.show(reply, func() { in.showImport(reply) })
}

func (in invocation) showImport(reply importReply) {
	for _, file := range reply.Files {
		in.out.Linef(term.Plain, "Read %s from %s (%s, %s).",
			core.FormatPlural(file.Runs, "run"), file.File, file.Format, core.FormatPlural(file.Rows, "record"))
		if len(file.Running) > 0 {
			in.out.Linef(term.Dim, "  Skipped %s: not finished yet.", core.FormatCount(len(file.Running)))
		}
		for _, line := range in.readingNotes(file.RunFile) {
			in.out.Line(term.Dim, "  "+line)
		}
	}
	in.out.Linef(term.Bold, "Added %s.", core.FormatPlural(reply.Added, "run"))
	if reply.Already > 0 {
		in.out.Linef(term.Plain, "Already stored: %s.", core.FormatCount(reply.Already))
	}
	if reply.Updated > 0 {
		in.out.Linef(term.Plain, "Filled in the item, batch, tags, guess or id of %s.", core.FormatPlural(reply.Updated, "stored run"))
	}
	if trimmed := reply.Trimmed + reply.Displaced; trimmed > 0 {
		kept, _ := in.host.Setting("keep_runs")
		in.out.Linef(term.Plain, "Trimmed %s: a lane keeps its newest %s (eta config keep_runs).",
			core.FormatPlural(trimmed, "older run"), kept)
	}
	in.showImportedLanes(reply.Lanes)
}

func (in invocation) showImportedLanes(lanes map[string]native.ImportCounts) {
	const listed = 10
	names := slices.Sorted(maps.Keys(lanes))
	for _, name := range names[:min(len(names), listed)] {
		in.out.Linef(term.Plain, "  %s: %s added", name, core.FormatCount(lanes[name].Added))
	}
	if len(names) > listed {
		in.out.Linef(term.Plain, "  and %s more (eta history)", core.FormatCount(len(names)-listed))
	}
	if len(names) > 0 {
		in.out.Linef(term.Dim, "Try: eta --lane %s --remaining 3", shellquote.Join(names[0]))
	}
}

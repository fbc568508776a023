package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/eta/eta/cmd/eta/internal/bounded"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// withRunsFlags adds --runs and the options for reading its file.
func withRunsFlags(flags []cli.Flag) []cli.Flag {
	flags = append(flags, &cli.StringSliceFlag{
		Name: "runs", Usage: "use the history in this `FILE` (- for standard input) and no store; repeat it to join files", TakesFile: true,
	})
	return withReadingFlagsUnder("Reading --runs:", flags)
}

// withReadingFlagsUnder lists them under a heading of their own in the help.
func withReadingFlagsUnder(category string, flags []cli.Flag) []cli.Flag {
	own := len(flags)
	flags = withReadingFlags(flags)
	for _, flag := range flags[own:] {
		switch flag := flag.(type) {
		case *cli.StringFlag:
			flag.Category = category
		case *cli.StringSliceFlag:
			flag.Category = category
		}
	}
	return flags
}

// withReadingFlags adds the options for reading a file of runs.
func withReadingFlags(flags []cli.Flag) []cli.Flag {
	tags := &cli.StringSliceFlag{Name: "tag-column", Usage: "column to keep as a tag, or none; repeat it, or put commas between names"}
	return withFlags[core.RunFileOptions](append(flags, tags))
}

func (in invocation) readingOptions() (core.RunFileOptions, error) {
	values := flagValues[core.RunFileOptions](in.Context)
	values["tag_column"] = strings.Join(in.StringSlice("tag-column"), ",")
	return decode[core.RunFileOptions](values)
}

// readRunsFlag joins the --runs files. There --lane picks a lane, and names only runs that have none.
func (in invocation) readRunsFlag(lane string) (core.RunFile, error) {
	options, err := in.readingOptions()
	if err != nil {
		return core.RunFile{}, err
	}
	paths := in.StringSlice("runs")
	if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
		return core.RunFile{}, errors.New("only one --runs can be standard input; put the others in files")
	}
	// Files that name no lane share one.
	options.Lane = ""
	options.DefaultLane = cmp.Or(options.DefaultLane, lane, laneOfFile(paths[0]))
	if len(paths) > 1 {
		options.DefaultLane = core.LaneName(options.DefaultLane)
	}
	files := make([]core.RunFile, len(paths))
	for i, path := range paths {
		files[i], err = in.readRuns(path, options)
		if err != nil {
			return core.RunFile{}, err
		}
		for _, line := range in.readingNotes(files[i]) {
			if len(paths) > 1 {
				line = fileName(path) + ": " + line
			}
			in.errOut.Line(term.Dim, line)
		}
	}
	return joinRunFiles(files), in.errOut.Flush()
}

func laneOfFile(path string) string {
	if path == "-" {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func (in invocation) askOfFile(args core.EstimateArgs) (req core.Request[core.EstimateArgs], err error) {
	file, err := in.readRunsFlag(args.Lane)
	if err != nil {
		return req, err
	}
	now, err := in.host.Now()
	if err != nil {
		return req, err
	}
	return core.EstimateRequest(file, args, now)
}

// readingNotes says what a reader skipped and what it assumed.
func (in invocation) readingNotes(file core.RunFile) (lines []string) {
	for _, skip := range file.Skipped {
		reason := strings.TrimSuffix(skip.Reason, ".")
		lines = append(lines, fmt.Sprintf("Skipped %s (first at %s): %s.", core.FormatCount(skip.Count), skip.First, reason))
	}
	if file.NoteParts == nil {
		return append(lines, file.Notes...)
	}
	for _, note := range file.NoteParts {
		lines = append(lines, note.Reword(in.flagFor))
	}
	return lines
}

// readRuns reads a file, or standard input for "-". Runs with no lane take the file's name.
func (in invocation) readRuns(path string, options core.RunFileOptions) (core.RunFile, error) {
	source := os.Stdin
	if path != "-" {
		var err error
		source, err = os.Open(path)
		if err != nil {
			return core.RunFile{}, err
		}
		defer func() { _ = source.Close() }()
		options.DefaultLane = cmp.Or(options.DefaultLane, laneOfFile(path))
	}
	content, err := withinSizeLimit(source)
	if errors.Is(err, bounded.ErrTooLarge) {
		return core.RunFile{}, fmt.Errorf("%s is over the limit of %d MiB; split it, or keep only its newest rows",
			fileName(path), core.MaxRunFileBytes>>20)
	} else if err != nil {
		return core.RunFile{}, err
	}
	progress := term.NewProgress(in.errOut)
	defer progress.Done()
	watched := &countingReader{Reader: content, report: func(bytes int) { progress.Show("Reading %s: %d MiB", fileName(path), bytes>>20) }}
	file, err := core.ReadRuns(in.host, core.Request[core.RunFileOptions]{Args: options}, watched)
	if err != nil {
		return file, fmt.Errorf("%s: %w", fileName(path), err)
	}
	return file, nil
}

// withinSizeLimit reads a pipe to its end first, because its runs would take far more memory than its text.
func withinSizeLimit(source *os.File) (io.Reader, error) {
	switch info, err := source.Stat(); {
	case err != nil || !info.Mode().IsRegular() && !info.IsDir():
		return bounded.Read(source, core.MaxRunFileBytes)
	case info.Size() > core.MaxRunFileBytes:
		return nil, bounded.ErrTooLarge
	}
	return source, nil
}

func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// countingReader reports from the first MiB on, so that a slow pipe with little in it stays quiet.
type countingReader struct {
	io.Reader
	bytes  int
	report func(bytes int)
}

func (r *countingReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	r.bytes += n
	if r.bytes >= 1<<20 {
		r.report(r.bytes)
	}
	return n, err
}

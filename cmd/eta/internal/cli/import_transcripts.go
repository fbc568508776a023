package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// transcriptMemory is a soft limit: the collector works harder near it, and nothing fails beyond it.
const transcriptMemory = 150 << 20

func transcriptFormats() []transcript.Format {
	var formats []transcript.Format
	for _, agent := range agentHosts() {
		if agent.Transcripts != nil {
			formats = append(formats, *agent.Transcripts)
		}
	}
	return formats
}

// areTranscripts reports whether the paths are agents' folders and transcripts, and refuses a mixture.
func areTranscripts(paths []string) (bool, error) {
	var theirs, other string
	for _, path := range paths {
		info, err := os.Stat(path)
		if path != "-" && err == nil && (info.IsDir() || transcript.IsTranscript(path, transcriptFormats())) {
			theirs = path
		} else {
			other = path
		}
	}
	if theirs == "" || other == "" {
		return theirs != "", nil
	}
	if _, err := os.Stat(other); err != nil && other != "-" {
		return false, err
	}
	return false, fmt.Errorf("%s is read as an agent's transcripts and %s is not one; import them separately, or name the folder",
		theirs, fileName(other))
}

func importTranscripts(in invocation, paths []string, options core.RunFileOptions) error {
	if options != (core.RunFileOptions{}) {
		return errors.New("transcripts go into the lanes that the hooks use, so leave out the options for lanes and columns")
	}
	reply, err := in.storeTranscripts(paths, transcriptFormats())
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	read := reply.Transcripts
	if read.Files == 0 && read.FirstError != "" {
		return fmt.Errorf("nothing was imported: %s", read.FirstError)
	}
	if read.Files == 0 {
		return fmt.Errorf("nothing was imported: %s is a directory with no agent's transcripts; "+
			"name an agent's folder, such as ~/.claude, or a file of runs", paths[0])
	}
	return in.show(reply, func() {
		in.out.Linef(term.Plain, "Read %s and %s from %s of %s.", core.FormatPlural(read.Turns, "turn"),
			core.FormatPlural(read.Subagents, "subagent run"),
			core.FormatPlural(read.Files, "transcript"), strings.Join(read.Agents, " and "))
		for _, line := range passedOver(read) {
			in.out.Line(term.Dim, "  "+line)
		}
		in.showImport(reply)
	})
}

func (in invocation) storeTranscripts(paths []string, formats []transcript.Format) (importReply, error) {
	now, err := in.host.Now()
	if err != nil {
		return importReply{}, err
	}
	// Years of short turns would otherwise take twice the memory that they need.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(transcriptMemory))
	progress := term.NewProgress(in.errOut)
	defer progress.Done()
	turns, read := transcript.Read(paths, formats, now, func(done, total int64) {
		progress.Show("Reading transcripts: %d of %d MiB", done>>20, total>>20)
	})
	progress.Show("Storing %s", core.FormatPlural(len(turns), "run"))
	stored, err := in.host.ImportTurns(turns)
	return importReply{Files: []importedFile{}, Transcripts: &read, ImportReport: stored}, err
}

func passedOver(read *transcript.Report) (lines []string) {
	for _, kind := range []struct {
		count     int
		noun, why string
	}{
		{read.PassedOver[transcript.Stopped], "turn", "stopped"},
		{read.PassedOver[transcript.Unfinished], "turn", "not finished"},
		{read.PassedOver[transcript.Automatic], "turn", "not asked for by a person"},
		{read.PassedOver[transcript.Unclear], "turn", "length not clear"},
		{read.Repeated, "turn", "repeated in another file"},
		{read.TornLines, "line", "torn, or not JSON"},
		{read.OtherFiles, "file", "compressed, or not a transcript"},
		{read.UnreadableFiles, "file", "unreadable (" + read.FirstError + ")"},
	} {
		if kind.count > 0 {
			lines = append(lines, fmt.Sprintf("Passed over %s: %s.", core.FormatPlural(kind.count, kind.noun), kind.why))
		}
	}
	return lines
}

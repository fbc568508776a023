package core

import (
	"io"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/runfile"
	"github.com/eta/eta/core/internal/runfile/export"
	"github.com/eta/eta/core/internal/runfile/question"
	"github.com/eta/eta/hostabi"
)

type (
	// RunFileOptions settle what a file of runs leaves open.
	RunFileOptions = runfile.Options
	// RunFile is what a file held, what was skipped and how it was read.
	RunFile = runfile.Result
	// UnfinishedRun had not ended when its file was written.
	UnfinishedRun = runfile.Unfinished
	// RunLog reads a file of runs while it is being written.
	RunLog = runfile.Log
	// RunLogState is what a [RunLog] has shown so far.
	RunLogState = runfile.LogState
)

// MaxRunFileBytes is the size of the largest file that [ReadRuns] takes.
const MaxRunFileBytes = runfile.MaxBytes

// ParseRunsArgs is a file's content and how to read it.
type ParseRunsArgs struct {
	Content string `json:"content" required:"true" verbatim:"true" doc:"the text of a CSV, JSON or job log file"`
	RunFileOptions
}

// ParseRuns reads past runs from a file's content and stores nothing.
func ParseRuns(host hostabi.Host, req Request[ParseRunsArgs]) (RunFile, error) {
	options := Request[RunFileOptions]{Args: req.Args.RunFileOptions, Context: req.Context}
	return ReadRuns(host, options, stoppableReader{strings.NewReader(req.Args.Content), checkpointOf(host)})
}

// ReadRuns is [ParseRuns] over a stream. Times without a zone are taken to be in the answer's zone.
func ReadRuns(host hostabi.Host, req Request[RunFileOptions], file io.Reader) (RunFile, error) {
	source, err := open(host, &req)
	if err != nil {
		return RunFile{}, err
	}
	zone, err := source.ExactZone()
	if err != nil {
		return RunFile{}, err
	}
	return runfile.Read(file, req.Args, source.Now, zone)
}

// NewRunLog is [ReadRuns] for a file that grows. With replay, what happens after now is not known yet.
func NewRunLog(host hostabi.Host, req Request[RunFileOptions], replay bool) (*RunLog, error) {
	source, err := open(host, &req)
	if err != nil {
		return nil, err
	}
	zone, err := source.ExactZone()
	if err != nil {
		return nil, err
	}
	return runfile.NewLog(req.Args, source.Now, zone, replay)
}

// EstimateRequest asks about a file's runs in place of the host's. The default lane is the one that has
// the batch, or the file's only one. Its unfinished runs, or with a batch only that batch's, are the work
// in progress. With no batch and no items they are also the default for the remaining items.
func EstimateRequest(file RunFile, args EstimateArgs, now time.Time) (Request[EstimateArgs], error) {
	args, runs, err := question.FromFile(file, args, now)
	return Request[EstimateArgs]{Args: args, Context: Context{Overrides: &World{Runs: runs}}}, err
}

// WriteRunsCSV writes runs so that [ReadRuns] gives them back whole and no cell acts as a formula.
func WriteRunsCSV(w io.Writer, runs hostabi.Runs) error { return export.CSV(w, runs) }

// WriteRunsJSONLines writes runs so that [ReadRuns] gives them back whole.
func WriteRunsJSONLines(w io.Writer, runs hostabi.Runs) error { return export.JSONLines(w, runs) }

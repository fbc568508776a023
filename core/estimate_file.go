package core

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile"
	"github.com/eta/eta/core/internal/runfile/question"
	"github.com/eta/eta/hostabi"
)

// EstimateFileArgs is a question about a file of runs.
type EstimateFileArgs struct {
	EstimateArgs
	Unfinished []runfile.Unfinished `json:"unfinished,omitempty" doc:"the file's work in progress: running, as parse_runs gave it"`
}

// EstimateFile answers [EstimateRequest] for a host that serves the file's finished runs, so that a
// question costs only the runs that it needs. The lane is required.
func EstimateFile(host hostabi.Host, req Request[EstimateFileArgs]) (Answer, error) {
	source, err := evidence.Open(host, req.Context)
	if err != nil {
		return Answer{}, err
	}
	if request.LaneName(req.Args.Lane) == "" {
		return Answer{}, request.Errorf(request.MissingArgument, "%s is required: name one of the file's lanes", request.Arg("lane"))
	}
	args, _, err := question.FromFile(RunFile{Running: req.Args.Unfinished}, req.Args.EstimateArgs, source.Now)
	if err != nil {
		return Answer{}, err
	}
	return Estimate(host, Request[EstimateArgs]{Args: args, Context: req.Context})
}

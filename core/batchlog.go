package core

import (
	"time"

	"github.com/eta/eta/core/internal/runfile"
	"github.com/eta/eta/core/internal/runfile/question"
)

// BatchLog is what the log of one batch shows so far, with what else is known of the batch.
type BatchLog = runfile.BatchLog

// BatchRequest asks how far a logged batch has got and when it will end, going by the log's runs in place of the host's.
func BatchRequest(log BatchLog, args EstimateArgs, now time.Time) Request[EstimateArgs] {
	args, runs := question.FromLog(log, args, now)
	return Request[EstimateArgs]{Args: args, Context: Context{Overrides: &World{Runs: runs}}}
}

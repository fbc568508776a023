package record

import (
	"strconv"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
)

const exitCodeNames = " exitcode exitstatus exitval exit returncode rc "

// Outcome reads the outcome; a state that says "not over yet" comes first.
func (r Record) Outcome() outcome.Outcome {
	if v := outcome.OfWord(r.Value(State)); v == outcome.Running || v == outcome.Queued || v == outcome.Cancelled {
		return v
	}
	if r.Column[Outcome] < 0 {
		return outcome.Succeeded
	}
	text := strings.ToLower(r.Value(Outcome))
	if text == "" {
		return outcome.NoOutcome
	}
	key := r.Keys[r.Column[Outcome]]
	if strings.Contains(key, "exit") || parse.Among(exitCodeNames, key) {
		if code, err := strconv.ParseFloat(strings.Replace(text, ":", "", 1), 64); err == nil { // Slurm writes code:signal
			return outcome.Of(code == 0)
		}
	}
	yes := parse.Among(" true t yes y 1 1.0 ", text)
	if !yes && !parse.Among(" false f no n 0 0.0 ", text) {
		return outcome.OfWord(text)
	}
	switch {
	case strings.Contains(key, "fail") || strings.Contains(key, "error"):
		return outcome.Of(!yes)
	case len(text) == 1 && strings.Contains(key, "stat"): // in PBS, F is finished
	case text[0] > '9', strings.Contains(key, "succe"), strings.Contains(key, "pass"), strings.HasSuffix(key, "ok"):
		return outcome.Of(yes)
	}
	return outcome.Unreadable // under "status", 0 may be an exit code or false
}

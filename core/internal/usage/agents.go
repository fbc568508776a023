package usage

import (
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/hostabi"
)

// family is a model id's first word, such as "claude" or "gpt". Hooks, transcripts and status lines
// spell the rest differently, and a subagent's model may never come with a reading.
func family(model string) string {
	word, _, _ := strings.Cut(model, "-")
	return strings.ToLower(word)
}

func familyOf(tags hostabi.Tags) string {
	model, _ := tags.Values()["model"].(string)
	return family(model)
}

// agentOf names the agent that last reported on a family of models. Where either side names no model,
// any reading will do.
func agentOf(modelFamily string, readings []hostabi.UsageReading) (agent string, found bool) {
	for _, reading := range slices.Backward(readings) {
		if modelFamily == "" || family(reading.Model) == modelFamily {
			return reading.Agent, true
		}
	}
	for _, reading := range slices.Backward(readings) {
		if len(familiesOf(reading.Agent, readings)) == 0 {
			return reading.Agent, true
		}
	}
	return "", false
}

func familiesOf(agent string, readings []hostabi.UsageReading) (families []string) {
	for _, reading := range readings {
		if reading.Agent == agent && reading.Model != "" && !slices.Contains(families, family(reading.Model)) {
			families = append(families, family(reading.Model))
		}
	}
	return families
}

// account is one agent's windows and the families of models that draw on them.
type account struct {
	windows  []window
	families []string
}

func accountOf(agent string, readings []hostabi.UsageReading, now hostabi.Instant) account {
	return account{windows: windowsOf(agent, readings, now), families: familiesOf(agent, readings)}
}

// made reports whether a run may be this agent's.
func (a account) made(run hostabi.Run) bool {
	if !lanename.IsAgent(run.Lane) {
		return false
	}
	modelFamily := familyOf(run.Tags)
	return modelFamily == "" || len(a.families) == 0 || slices.Contains(a.families, modelFamily)
}

// runsBeside picks the agent's runs that ended after its first reading.
func (a account) runsBeside(runs []hostabi.Run) (own []hostabi.Run) {
	for _, run := range runs {
		seen := slices.ContainsFunc(a.windows, func(w window) bool { return history.End(run) >= w[0].At })
		if seen && a.made(run) {
			own = append(own, run)
		}
	}
	return own
}

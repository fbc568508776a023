package cli

import (
	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/claude"
	"github.com/eta/eta/cmd/eta/internal/agents/codex"
	"github.com/eta/eta/cmd/eta/internal/agents/hermes"
	"github.com/eta/eta/core"
)

// agentHosts lists the agents that hook, install, uninstall and doctor know.
func agentHosts() []agents.Host {
	return []agents.Host{claude.Host(), codex.Host(), hermes.Host()}
}

// catchUpWithAgents asks each agent what it has not reported of a session.
func catchUpWithAgents(state core.LiveState) (events []core.LiveEvent) {
	for _, agent := range agentHosts() {
		if agent.CatchUp != nil {
			events = append(events, agent.CatchUp(state)...)
		}
	}
	return events
}

package cli

import (
	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/claude"
	"github.com/eta/eta/cmd/eta/internal/agents/hermes"
)

// agentHosts lists the agents that hook, install, uninstall and doctor know.
func agentHosts() []agents.Host {
	return []agents.Host{claude.Host(), hermes.Host()}
}

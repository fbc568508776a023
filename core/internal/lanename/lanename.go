// Package lanename reads and writes what the name of a lane says of its work, and so which lanes stand in for it.
//
// An agent's turns are in <project>/session and its subagents in <project>/subagent/<type>.
// Hermes's delegated children are in subagent:<role>.
package lanename

import (
	"strings"

	"github.com/eta/eta/hostabi"
)

// What follows a project's name and a slash.
const (
	Turns     = "session"
	Subagents = "subagent/"
)

// Delegates names the lane that stands for itself and for every lane that starts with DelegatePrefix.
const (
	Delegates      = "subagent"
	DelegatePrefix = Delegates + ":"
)

// IsAgent reports whether a lane holds an agent's turns or its subagents.
func IsAgent(lane string) bool {
	_, kind, _ := strings.Cut(lane, "/")
	return IsAgentKind(kind)
}

// IsAgentKind is IsAgent for a name without its project.
func IsAgentKind(kind string) bool { return kind == Turns || strings.HasPrefix(kind, Subagents) }

// IsTurns reports whether a lane holds an agent's turns.
func IsTurns(lane string) bool {
	_, kind, _ := strings.Cut(lane, "/")
	return kind == Turns
}

// Group is some lanes whose runs count together. The zero value is every lane.
type Group struct {
	lane, prefix, suffix string
	agents               bool
}

// Of is the lanes whose runs are a lane's own.
func Of(lane string) Group {
	if lane == Delegates {
		return Group{lane: lane, prefix: DelegatePrefix}
	}
	return Group{lane: lane}
}

// StartingWith is the lanes that have a prefix, such as all of a project's subagents.
func StartingWith(prefix string) Group { return Group{prefix: prefix} }

// InEveryProject is the lanes of one kind of an agent's work, such as "session".
func InEveryProject(kind string) Group { return Group{suffix: "/" + kind} }

// Agents is every lane of an agent.
func Agents() Group { return Group{agents: true} }

// Has reports whether a lane is in the group.
func (g Group) Has(lane string) bool {
	switch {
	case g.agents:
		return IsAgent(lane)
	case g.lane != "":
		return lane == g.lane || g.prefix != "" && strings.HasPrefix(lane, g.prefix)
	}
	return strings.HasPrefix(lane, g.prefix) && strings.HasSuffix(lane, g.suffix)
}

// Query selects the group's lanes, and perhaps a few more.
func (g Group) Query() hostabi.RunsQuery {
	switch {
	case g.agents:
		return hostabi.RunsQuery{Contains: "/s"} // as both kinds begin
	case g.lane != "" && g.prefix != "":
		return hostabi.RunsQuery{Prefix: g.lane}
	}
	return hostabi.RunsQuery{Lane: g.lane, Prefix: g.prefix, Contains: g.suffix}
}

// Fallback is a group that stands in for a lane while fewer than Below runs have been found.
type Fallback struct {
	Group Group
	Below int
}

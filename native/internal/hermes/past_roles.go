package hermes

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ncruces/go-sqlite3"
)

// Delegation is the settings from which Hermes derives a child's role.
type Delegation struct {
	// LeafDepth is the depth from which children are leaves. A main session's children are at depth 1.
	LeafDepth int
	// Unparsed describes a value that was replaced by its default.
	Unparsed string
}

func readDelegation(settings node) Delegation {
	enabled := settings.get("orchestrator_enabled")
	depth := settings.get("max_spawn_depth")
	if depth.unset() || !enabled.unset() && !isOn(enabled.text()) {
		return Delegation{LeafDepth: 1}
	}
	number, err := strconv.ParseFloat(depth.text(), 64)
	if err != nil {
		return Delegation{1, fmt.Sprintf("delegation.max_spawn_depth is %.32q, so 1 is used", depth.text())}
	}
	return Delegation{LeafDepth: int(min(max(number, 1), maxLineage))}
}

// maxLineage bounds a walk up the sessions, whose links could form a ring.
const maxLineage = 1000

// delegatorOf gives SQL for the session that delegated to a row of sessions, or NULL if it has no marker.
func delegatorOf(sessions Columns) string {
	if !slices.Contains(sessions, "model_config") {
		return "NULL"
	}
	return `CASE WHEN instr(model_config, '_delegate_from') AND json_valid(model_config)
		THEN json_extract(model_config, '$._delegate_from') END`
}

// lineage finds how deep in the delegations a session lies.
type lineage struct {
	db        Database
	sessions  Columns
	leafDepth int
}

// childRole gives the role of a session's children, as the subagent_stop hook reports it.
func (l lineage) childRole(session string) (string, error) {
	depth := 1
	for steps := 0; depth < l.leafDepth && session != "" && steps < maxLineage; steps++ {
		above, delegated, err := l.above(session)
		if err != nil {
			return "", err
		}
		if delegated {
			depth++
		}
		session = above
	}
	if depth < l.leafDepth {
		return "orchestrator", nil
	}
	return "leaf", nil
}

// above gives the session that delegated to this one, or that this one continues after a compaction.
func (l lineage) above(session string) (above string, delegated bool, err error) {
	continues := "FALSE"
	if slices.Contains(l.sessions, "end_reason") && slices.Contains(l.sessions, "ended_at") {
		continues = `EXISTS (SELECT 1 FROM sessions p WHERE p.id = s.parent_session_id
			AND p.end_reason = 'compression' AND p.ended_at <= s.started_at)`
	}
	query := "SELECT " + delegatorOf(l.sessions) + ", parent_session_id, source = 'subagent' AND NOT " + continues +
		" FROM sessions s WHERE id = ?1 LIMIT 1"
	err = l.db.Each(query, func(row *sqlite3.Stmt) {
		above = row.ColumnText(0)
		delegated = above != "" || row.ColumnBool(2)
		if above == "" {
			above = row.ColumnText(1)
		}
	}, session)
	return above, delegated, err
}

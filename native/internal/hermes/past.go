package hermes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// The sources of the runs that come from a home's own subagents.
const (
	PastSource = "history"
	HookSource = "subagent_stop"
)

// maxResultLength is the longest result, in characters, that is worth parsing.
const maxResultLength = "2000000"

// PastLimits bounds the reading of a file that can be very large.
type PastLimits struct {
	Sessions, Runs int
	Time           time.Duration
}

// Past is the finished delegations in a home's session history, latest end first.
type Past struct {
	Runs hostabi.Runs
	// Limit names the limit that ended the reading, if one did.
	Limit string
}

// PastRuns reads the subagent runs that ended no later than cutOff. Its errors are [ReadDatabase]'s.
func (h Home) PastRuns(cutOff hostabi.Instant, limits PastLimits) (Past, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limits.Time)
	defer cancel()
	r := pastReader{cutOff: cutOff, limits: limits, seen: map[string]bool{}}
	err := ReadDatabase(h.StatePath(), BusyWait, func(db Database) error {
		db.Conn.SetInterrupt(ctx)
		return r.read(db)
	})
	if errors.Is(err, sqlite3.INTERRUPT) {
		r.Limit = fmt.Sprintf("stopped after %g seconds", limits.Time.Seconds())
	} else if err != nil {
		return Past{}, err
	}
	slices.SortStableFunc(r.Runs, func(a, b hostabi.Run) int {
		return cmp.Compare(float64(b.StartedAt)+b.DurationSeconds, float64(a.StartedAt)+a.DurationSeconds)
	})
	if len(r.Runs) > limits.Runs {
		r.Runs, r.Limit = r.Runs[:limits.Runs], fmt.Sprintf("stopped at %d runs", limits.Runs)
	}
	return r.Past, nil
}

type pastReader struct {
	Past
	cutOff hostabi.Instant
	limits PastLimits
	seen   map[string]bool
}

func (r *pastReader) read(db Database) error {
	if _, err := db.Columns("sessions", "source", "parent_session_id", "started_at"); err != nil {
		return err
	}
	messages, err := db.Columns("messages", "id", "session_id", "role", "content", "tool_call_id", "tool_calls", "tool_name", "timestamp")
	if err != nil {
		return err
	}
	if err := r.readBackground(db); err != nil {
		return err
	}
	parents, err := r.newestParents(db)
	for i := 0; i < len(parents) && len(r.Runs) <= r.limits.Runs && err == nil; i++ {
		err = r.readSession(db, messages, parents[i])
	}
	return err
}

func (r *pastReader) newestParents(db Database) (parents []string, err error) {
	err = db.Each(`SELECT parent_session_id FROM sessions WHERE source = 'subagent' AND parent_session_id IS NOT NULL
		GROUP BY 1 ORDER BY max(started_at) DESC LIMIT `+strconv.Itoa(r.limits.Sessions+1), func(row *sqlite3.Stmt) {
		parents = append(parents, row.ColumnText(0))
	})
	if len(parents) > r.limits.Sessions {
		parents, r.Limit = parents[:r.limits.Sessions], fmt.Sprintf("only its %d newest delegating sessions", r.limits.Sessions)
	}
	return parents, err
}

// readSession takes inactive messages too, because one may be the only copy.
func (r *pastReader) readSession(db Database, messages Columns, session string) error {
	calls := map[string]delegation{}
	return db.Each(`SELECT role = 'tool', iif(role = 'tool', content, tool_calls), timestamp, tool_call_id, `+messages.Select("message_uid")+`
		FROM messages WHERE session_id = ?1 AND (
			role = 'assistant' AND instr(tool_calls, 'delegate_task') OR
			role = 'tool' AND tool_name = 'delegate_task' AND length(content) <= `+maxResultLength+`)
		ORDER BY timestamp, id`, func(row *sqlite3.Stmt) {
		if !row.ColumnBool(0) {
			addCalls(calls, row.ColumnRawText(1))
			return
		}
		children, ended, call := childrenInMessage(row.ColumnRawText(1)), row.ColumnFloat(2), row.ColumnText(3)
		// Compaction copies messages. Some providers reuse a call's ID, so a copy must also have the same results.
		identity := cmp.Or(row.ColumnText(4), fmt.Sprint(cmp.Or(call, row.ColumnText(2)), children))
		if len(children) > 0 && !r.seen[identity] {
			r.seen[identity] = true
			r.add(calls[call], children, ended)
		}
	}, session)
}

func (r *pastReader) readBackground(db Database) error {
	_, err := db.Columns("async_delegations", "state", "completed_at", "task_json", "result_json")
	if errors.Is(err, hostabi.ErrUnavailable) {
		return nil // a Hermes that cannot delegate in the background
	} else if err != nil {
		return err
	}
	return db.Each(`SELECT task_json, result_json, completed_at FROM async_delegations
		WHERE state NOT IN ('running', 'stalling', 'finalizing') AND length(result_json) <= `+maxResultLength+`
		ORDER BY completed_at DESC LIMIT `+strconv.Itoa(r.limits.Runs+1), func(row *sqlite3.Stmt) {
		r.add(lenient[delegation](row.ColumnRawText(0)), childrenInBackground(row.ColumnRawText(1)), row.ColumnFloat(2))
	})
}

func (r *pastReader) add(call delegation, children []child, ended float64) {
	if ended <= 0 || ended > float64(r.cutOff) {
		return
	}
	for _, c := range children {
		if run, ok := core.SubagentRun(call.roleOf(c), c.Status, c.Seconds, hostabi.Instant(ended).Time()); ok {
			run.Source = PastSource
			r.Runs = append(r.Runs, run)
		}
	}
}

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
	"github.com/eta/eta/native/internal/store"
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
	Runs []store.PastRun
	// Limit names the limit that ended the reading, if one did.
	Limit string
}

// PastRuns reads the subagent runs that ended no later than cutOff. Its errors are [ReadDatabase]'s.
func (h Home) PastRuns(cutOff hostabi.Instant, limits PastLimits) (Past, error) {
	config, err := h.Config()
	if err != nil {
		return Past{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limits.Time)
	defer cancel()
	r := pastReader{cutOff: cutOff, limits: limits, seen: map[string]span{}}
	r.lineage.leafDepth = config.Delegation.LeafDepth
	err = ReadDatabase(h.StatePath(), BusyWait, func(db Database) error {
		db.Conn.SetInterrupt(ctx)
		return r.read(db)
	})
	if errors.Is(err, sqlite3.INTERRUPT) {
		r.Limit = fmt.Sprintf("stopped after %g seconds", limits.Time.Seconds())
	} else if err != nil {
		return Past{}, err
	}
	slices.SortStableFunc(r.Runs, func(a, b store.PastRun) int {
		return cmp.Compare(float64(b.StartedAt)+b.DurationSeconds, float64(a.StartedAt)+a.DurationSeconds)
	})
	if len(r.Runs) > limits.Runs {
		r.Runs = r.Runs[:limits.Runs]
		r.Limit = fmt.Sprintf("stopped at %d runs", limits.Runs)
	}
	return r.Past, nil
}

type pastReader struct {
	Past
	cutOff  hostabi.Instant
	limits  PastLimits
	seen    map[string]span
	lineage lineage
}

// span is the part of Runs that one result gave.
type span struct{ from, to int }

// parent is a session that delegated. It is overlooked when no child of its has the source "subagent".
type parent struct {
	id         string
	overlooked bool
}

func (r *pastReader) read(db Database) error {
	sessions, err := db.Columns("sessions", "id", "source", "parent_session_id", "started_at")
	if err != nil {
		return err
	}
	r.lineage.db = db
	r.lineage.sessions = sessions
	messages, err := db.Columns("messages", "id", "session_id", "role", "content", "tool_call_id", "tool_name", "timestamp")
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

func (r *pastReader) newestParents(db Database) (parents []parent, err error) {
	delegator := delegatorOf(r.lineage.sessions)
	err = db.Each(`SELECT parent, min(overlooked) FROM (
			SELECT parent_session_id AS parent, FALSE AS overlooked, started_at FROM sessions WHERE source = 'subagent'
			UNION ALL SELECT `+delegator+`, TRUE, started_at FROM sessions)
		WHERE parent IS NOT NULL
		GROUP BY 1 ORDER BY max(started_at) DESC LIMIT `+strconv.Itoa(r.limits.Sessions+1), func(row *sqlite3.Stmt) {
		parents = append(parents, parent{row.ColumnText(0), row.ColumnBool(1)})
	})
	if len(parents) > r.limits.Sessions {
		parents = parents[:r.limits.Sessions]
		r.Limit = fmt.Sprintf("only its %d newest delegating sessions", r.limits.Sessions)
	}
	return parents, err
}

// readSession takes inactive messages too, because one may be the only copy.
func (r *pastReader) readSession(db Database, messages Columns, session parent) error {
	role, err := r.lineage.childRole(session.id)
	if err != nil {
		return err
	}
	return db.Each(`SELECT content, timestamp, tool_call_id, `+messages.Select("message_uid")+`
		FROM messages WHERE session_id = ?1 AND role = 'tool' AND tool_name = 'delegate_task'
			AND length(content) <= `+maxResultLength+`
		ORDER BY timestamp, id`, func(row *sqlite3.Stmt) {
		children := childrenInMessage(row.ColumnRawText(0))
		// Compaction copies messages. Some providers reuse a call's ID, so a copy must also have the same results.
		identity := cmp.Or(row.ColumnText(3), fmt.Sprint(cmp.Or(row.ColumnText(2), row.ColumnText(1)), children))
		added, copied := r.seen[identity]
		if !copied && len(children) > 0 {
			added.from = len(r.Runs)
			for _, c := range children {
				r.add(role, c, row.ColumnFloat(1), session.overlooked)
			}
			added.to = len(r.Runs)
			r.seen[identity] = added
		}
		for i := added.from; i < added.to && !session.overlooked; i++ {
			r.Runs[i].Overlooked = false
		}
	}, session.id)
}

func (r *pastReader) readBackground(db Database) error {
	columns, err := db.Columns("async_delegations", "state", "completed_at", "result_json")
	if errors.Is(err, hostabi.ErrUnavailable) {
		return nil // a Hermes that cannot delegate in the background
	} else if err != nil {
		return err
	}
	var failure error
	err = db.Each(`SELECT result_json, completed_at, state IN ('unknown', 'stalled'), `+
		columns.Select("dispatched_at", "parent_session_id")+` FROM async_delegations
		WHERE state NOT IN ('running', 'stalling', 'finalizing') AND length(result_json) <= `+maxResultLength+`
		ORDER BY completed_at DESC LIMIT `+strconv.Itoa(r.limits.Runs+1), func(row *sqlite3.Stmt) {
		role, err := r.lineage.childRole(row.ColumnText(4))
		failure = cmp.Or(failure, err)
		// Hermes dates an abandoned unit when it notices. Only the children that had reported were timed.
		abandoned := row.ColumnBool(2)
		dispatched := row.ColumnFloat(3)
		for _, c := range childrenInBackground(row.ColumnRawText(0), abandoned) {
			ended := row.ColumnFloat(1)
			if abandoned && dispatched > 0 && ended <= float64(r.cutOff) {
				ended = min(ended, dispatched+c.Seconds)
			}
			r.add(role, c, ended, false)
		}
	})
	return cmp.Or(failure, err)
}

func (r *pastReader) add(role string, c child, ended float64, overlooked bool) {
	if ended <= 0 || ended > float64(r.cutOff) {
		return
	}
	if run, ok := core.SubagentRun(role, c.Status, c.Seconds, hostabi.Instant(ended).Time()); ok {
		run.Source = PastSource
		r.Runs = append(r.Runs, store.PastRun{Run: run, Overlooked: overlooked})
	}
}

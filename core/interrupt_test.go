package core_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/interrupt"
)

// Each request has a world, so no read of the host can be what stops it.
func TestALongCallStopsAtOnceWhenItsClientLeaves(t *testing.T) {
	var runs, attempts []string
	for i := range 40 {
		start, length := 1_799_000_000+1000*i, 300+7*i
		runs = append(runs, fmt.Sprintf(`{"lane":"ci","started_at":%d,"duration_seconds":%d}`, start, length))
		attempts = append(attempts, fmt.Sprintf(
			`{"id":%d,"task_id":"t%[1]d","profile":"baker","outcome":"completed","started_at":%d,"ended_at":%d}`, i, start, start+length))
	}
	world := fmt.Sprintf(`{"now":1800000000,"runs":[%s],"kanban":{"tasks":[{"id":"a","assignee":"baker",`+
		`"status":"ready"}],"attempts":[%s]}}`,
		strings.Join(runs, ","), strings.Join(attempts, ","))
	for op, args := range map[string]string{
		"estimate":      `{"lane":"ci","remaining_items":24}`,
		"estimate_file": `{"lane":"ci","remaining_items":24}`,
		"command":       `{"text":"ci 24"}`,
		"board":         `{}`,
		"backtest":      `{}`,
		"parse_runs":    `{"content":"started_at,duration_seconds` + strings.Repeat(`\n1799000000,5`, 5000) + `"}`,
	} {
		request := fmt.Appendf(nil, `{"op":%q,"args":%s,"world":%s}`, op, args, world)
		const leavesAt = 5
		asked := 0
		leaving := interrupt.Host{Host: hostabi.Unavailable{}, Err: func() error {
			asked++
			if asked >= leavesAt {
				return context.Canceled
			}
			return nil
		}}
		if reply := core.Call(leaving, request); asked != leavesAt || string(reply) != `{"error":"context canceled","code":"host_error"}` {
			t.Errorf("%s asked %d times and gave %.200s", op, asked, reply)
		}
		staying := interrupt.Host{Host: hostabi.Unavailable{}, Err: t.Context().Err}
		if got, want := core.Call(staying, request), core.Call(nil, request); string(got) != string(want) {
			t.Errorf("%s gave %.200s, want %.200s", op, got, want)
		}
	}
}

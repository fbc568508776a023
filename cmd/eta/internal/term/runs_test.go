package term

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
)

func TestRunTree(t *testing.T) {
	var rows []core.SessionRow
	if err := json.Unmarshal([]byte(`[{"sessionId": "s1", "runEstimates": [
		{"lane": "shop/session", "totalMs": 780000, "highMs": 900000, "problem": {"reason": "auth", "message": "bad\nkey"}},
		{"depth": 1, "lane": "shop/subagent/Plan", "totalMs": 90000, "highMs": 99000, "waitingSince": 45000},
		{"depth": 2, "label": "\u001b[2J"},
		{"depth": 1, "label": "late", "totalMs": 1000, "highMs": 2000}]}]`), &rows); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	screen := Screen{Writer: bufio.NewWriter(&got)}
	screen.RunTree(rows, time.Unix(60, 0))
	if err := screen.Flush(); err != nil {
		t.Fatal(err)
	}
	const want = `run           left         if late  worked  session
shop/session  ~12m ⚠       14m          1m  s1
├ Plan        ~45s paused  54s         45s
│ └ \x1b[2J   –                         1m
└ late        over                      1m
⚠ model problem (auth): bad\nkey
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", got.String(), want)
	}
}

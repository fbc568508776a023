package term

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/eta/eta/core"
)

// drawnIn40Columns gives what is written to a screen that takes its size from a real terminal.
func drawnIn40Columns(t *testing.T, draw func(*Screen)) string {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer terminal.Close()
	if err := unix.IoctlSetWinsize(int(terminal.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 40}); err != nil {
		t.Fatal(err)
	}
	var drawn strings.Builder
	screen := Screen{Writer: bufio.NewWriter(&drawn), Terminal: true, file: terminal}
	draw(&screen)
	if err := screen.Flush(); err != nil {
		t.Fatal(err)
	}
	return drawn.String()
}

var longTail = core.RunEstimateView{Label: "make integration-tests --with-a-long-name", TotalMs: 81 * 60_000, HighMs: 221 * 60_000}

func TestLateMarksAndBatchesFit40Columns(t *testing.T) {
	batch := core.RunEstimateView{Label: "evaluation", TotalMs: 13 * 60_000, HighMs: 16 * 60_000}
	batch.Batch = &core.BatchView{Done: 57, Failed: 2, Total: 200, Share: 0.4, Running: 8}
	rows := []core.SessionRow{
		{SessionID: "a", RunEstimates: []core.RunEstimateView{longTail}},
		{SessionID: "b", RunEstimates: []core.RunEstimateView{batch}},
		{SessionID: "c", RunEstimates: []core.RunEstimateView{{Label: "render", Batch: &core.BatchView{Done: 3}}}},
		{SessionID: "d", RunEstimates: []core.RunEstimateView{{Label: "due", TotalMs: 1000, HighMs: 10 * 60_000}}},
	}
	now := time.Unix(60, 0)
	const want = `run                 left         if late
make integration-…  ~1h 20m      3h 40m
evaluation          ~12m         15m
  ██░░░░░░ 57/200, 2 failed, 8 running
render              –
  3 done
due                 almost done  9m
`
	if got := drawnIn40Columns(t, func(screen *Screen) { screen.RunTree(rows, now) }); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := OneLine(rows[1:2], now); got != "evaluation 57/200, 2 failed ~12m" {
		t.Errorf("one line: %q", got)
	}
	if got := drawnIn40Columns(t, func(screen *Screen) { screen.RunWords(rows[1:2], now) }); !strings.Contains(got, "57/200, 2 failed;") {
		t.Errorf("in words: %q", got)
	}
}

func TestABatchsBarDrawsItsCounts(t *testing.T) {
	if row := new(Screen).render(batchRow(core.BatchView{Done: 13, Total: 24, Share: 0.02})); row != "  ████░░░░ 13/24" {
		t.Errorf("the row is %q", row)
	}
}

func TestABoardCountsEveryTaskIn40Columns(t *testing.T) {
	var board core.BoardReply
	err := json.Unmarshal([]byte(`{
		"answer": "1 of 4 open tasks: even odds by 4:02 PM today.",
		"assignees": [
			{"name": "a-writer-of-long-reports", "status": "ok", "tasks": 1, "likely_seconds": 5280, "worst_seconds": 9000},
			{"name": "legal", "status": "blocked_on_person", "waiting": 2}],
		"tasks": [{"id": "t1", "title": "Draft"}], "chain": ["t1"],
		"waiting": [{"code": "unassigned"}, {"code": "blocked"}, {"code": "blocked"}]}`), &board)
	if err != nil {
		t.Fatal(err)
	}
	const want = `1 of 4 open tasks: even odds by 4:02 PM
  today.

ASSIGNEE       TASKS  NO ETA   EVEN ODDS
a-writer-of-…      1       0  1 h 28 min
legal              2       2           -
(nobody)           1       1           -

Ends last: Draft
No ETA: 2 blocked, 1 unassigned
To see each task, pipe this to less.
`
	if got := drawnIn40Columns(t, func(screen *Screen) { screen.Board(board, func(string) string { return "" }) }); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheFooterKeepsWhatMattersMost(t *testing.T) {
	const chance = "2% by 5:00 PM today"
	for _, test := range []struct {
		view   core.RunEstimateView
		remark string
		width  int
		want   string
	}{
		{longTail, "", 39, "eta ~1h 20m (3h 40m if late)"},
		{longTail, chance, 79, "eta ~1h 20m (3h 40m if late) · 1m so far · " + chance + " · make"},
		{longTail, chance, 59, "eta ~1h 20m (3h 40m if late) · " + chance},
		{longTail, chance, 39, "eta ~1h 20m · " + chance},
		{core.RunEstimateView{}, "due 5:00 PM today", 39, "eta 1m so far · due 5:00 PM today"},
	} {
		text := footerText(test.view, test.remark, time.Unix(60, 0), test.width)
		if row := new(Screen).render(text); !strings.HasPrefix(row, test.want) || text.Width() > test.width {
			t.Errorf("in %d columns the footer is %q", test.width, row)
		}
	}
}

func TestAPlotsMarkFitsWhereverItPoints(t *testing.T) {
	for column := range 39 {
		drawn := drawnIn40Columns(t, func(screen *Screen) { screen.mark(column, 39, "90% by 11:00 AM tomorrow") })
		for row := range strings.Lines(drawn) {
			if visibleWidth(row) > 39 {
				t.Errorf("at column %d a row is %q", column, row)
			}
		}
	}
}

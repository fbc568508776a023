package usage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// realTurn is a line of a file of real turns, with the readings at its end.
type realTurn struct {
	Project   int             `json:"project"`
	StartedAt hostabi.Instant `json:"started_at"`
	Seconds   float64         `json:"duration_seconds"`
	Outcome   string          `json:"outcome"`
	Model     string          `json:"model"`
	Limits    map[string]struct {
		UsedPercent float64         `json:"used_percent"`
		ResetsAt    hostabi.Instant `json:"resets_at"`
	} `json:"limits"`
}

var windowMinutes = map[string]float64{"5h": 300, "week": 10080}

func (r realTurn) run() hostabi.Run {
	tags, _ := hostabi.NewTags(map[string]any{"model": r.Model})
	lane := fmt.Sprint(r.Project, "/session")
	return hostabi.Run{Lane: lane, StartedAt: r.StartedAt, DurationSeconds: r.Seconds, Success: r.Outcome == "ok", Tags: tags}
}

func (r realTurn) reading(name string) hostabi.UsageReading {
	return hostabi.UsageReading{
		Agent: "codex", Model: r.Model, At: r.StartedAt + hostabi.Instant(r.Seconds), WindowMinutes: windowMinutes[name],
		UsedPercent: r.Limits[name].UsedPercent, ResetsAt: r.Limits[name].ResetsAt,
	}
}

// readTurns gives the turns in the order in which they ended.
func readTurns(t *testing.T, path string) (turns []realTurn) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var turn realTurn
		if err := json.Unmarshal(line, &turn); err != nil {
			t.Fatal(err)
		}
		turns = append(turns, turn)
	}
	slices.SortStableFunc(turns, func(a, b realTurn) int { return cmp.Compare(history.End(a.run()), history.End(b.run())) })
	return turns
}

// tally scores one rule's forecasts of a window's rise.
type tally struct {
	cases                       int
	miss, forecast, rise        float64
	asked, right, warned, comes int
	caught                      int
	// fullRight counts the cases in which it was right about whether the window would fill.
	fullRight, filled int
}

func (s *tally) add(used, forecast, rise float64) {
	s.cases++
	s.miss += math.Abs(min(forecast, full-used) - rise)
	s.forecast += min(forecast, full-used)
	s.rise += rise
	s.fullRight += oneIf(used+forecast >= full == (used+rise >= full))
	s.filled += oneIf(used+rise >= full)
	// Marks further off than 30 points are too easy to count.
	for mark := 10 * math.Floor(used/10+1); mark <= min(used+30, full); mark += 10 {
		warned, comes := used+forecast >= mark, used+rise >= mark
		s.asked++
		s.right += oneIf(warned == comes)
		s.warned += oneIf(warned)
		s.comes += oneIf(comes)
		s.caught += oneIf(warned && comes)
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (s *tally) String() string {
	return fmt.Sprintf("%3d cases, rise %4.1f, forecast %4.1f, off by %4.1f; right %d/%d, warnings true %d/%d, "+
		"passes foreseen %d/%d; filled %d, right about that %d",
		s.cases, s.rise/float64(s.cases), s.forecast/float64(s.cases), s.miss/float64(s.cases),
		s.right, s.asked, s.caught, s.warned, s.caught, s.comes, s.filled, s.fullRight)
}

// walk forecasts, after each turn, a window's rise over the next turns. The naive rule is the mean rise a turn so far.
func walk(turns []realTurn, name string, ahead int) (learned, naive tally) {
	var q Question
	var rise, counted float64
	for i, turn := range turns[:len(turns)-ahead] {
		before := q.Readings
		q.Readings, _ = Keep(before, []hostabi.UsageReading{turn.reading(name)})
		q.Runs = append(q.Runs, turn.run())
		if len(before) == 0 {
			continue
		}
		previous, latest := window(before).latest(), window(q.Readings).latest()
		if possible(turn.reading(name)) && samePeriod(previous, latest) && previous.UsedPercent < full {
			rise += latest.UsedPercent - previous.UsedPercent
			counted++
		}
		reached, comparable := latest.UsedPercent, latest.UsedPercent < full && rise >= leastRise
		for _, next := range turns[i+1 : i+1+ahead] {
			comparable = comparable && samePeriod(latest, next.reading(name))
			reached = max(reached, next.reading(name).UsedPercent)
		}
		if !comparable {
			continue
		}
		q.Now = history.End(turn.run())
		q.Lane = turns[i+1].run().Lane
		// This is Limits without paidPast, which would leave out whoever pays to work past a full window.
		account := accountOf("codex", q.Readings, q.Now)
		limit := q.limit(account.windows[0], account.runsBeside(q.Runs), q.runLength(account))
		learned.add(limit.UsedPercent, *limit.PercentPerRun*float64(ahead), reached-latest.UsedPercent)
		naive.add(latest.UsedPercent, rise/counted*float64(ahead), reached-latest.UsedPercent)
	}
	return learned, naive
}

func realFiles(t *testing.T) []string {
	paths, _ := filepath.Glob("../../../../shared/turns/codex-*.jsonl")
	if len(paths) == 0 {
		t.Skip("no real turns here")
	}
	return paths
}

func TestWalkForwardPastFullWindows(t *testing.T) {
	isFull := func(r hostabi.UsageReading) bool { return r.UsedPercent >= full }
	holds := func(limit request.UsageLimit) bool { return limit.UsedPercent >= full }
	var made, held int
	for _, path := range realFiles(t) {
		var q Question
		for _, turn := range readTurns(t, path) {
			q.Now = turn.StartedAt
			q.Lane = turn.run().Lane
			windows := windowsOf("codex", known(q.Readings, q.Now), q.Now)
			if slices.ContainsFunc(windows, func(w window) bool { return isFull(w.latest()) && w.latest().ResetsAt > q.Now }) {
				made++
				ended := q
				ended.Runs = slices.DeleteFunc(slices.Clone(q.Runs), func(run hostabi.Run) bool { return history.End(run) > q.Now })
				held += oneIf(slices.ContainsFunc(Limits(ended), holds))
			}
			q.Readings, _ = Keep(q.Readings, []hostabi.UsageReading{turn.reading("5h"), turn.reading("week")})
			q.Runs = append(q.Runs, turn.run())
		}
	}
	t.Logf("%d turns were begun in a full window, and %d of them were forecast to wait", made, held)
	if 2*held > made {
		t.Error("most turns that went on past a full window were forecast to wait")
	}
}

func TestWalkForward(t *testing.T) {
	var relativeMiss, rows float64
	for _, path := range realFiles(t) {
		turns := readTurns(t, path)
		for _, name := range []string{"5h", "week"} {
			for _, ahead := range []int{5, 10, 20} {
				learned, naive := walk(turns, name, ahead)
				if learned.cases == 0 {
					continue
				}
				t.Logf("%s %s, %d turns\nlearned %v\nnaive   %v", filepath.Base(path), name, ahead, &learned, &naive)
				relativeMiss += learned.miss / naive.miss
				rows++
			}
		}
	}
	if relativeMiss/rows > 1 {
		t.Errorf("the learned use is off by %.2f times the naive rule's error", relativeMiss/rows)
	}
}

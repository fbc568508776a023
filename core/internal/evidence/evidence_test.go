package evidence

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runquery"
)

const now = 1_800_000_000

// sparingHost gives no more of some invented runs than each query asks for.
type sparingHost struct {
	hostabi.Unavailable
	runs    hostabi.Runs
	failure error
	queries int
}

func (*sparingHost) Now() (time.Time, error) { return time.Unix(now, 0), nil }

func (h *sparingHost) AppendRun(run hostabi.Run) error {
	h.runs = append(h.runs, run)
	return nil
}

func (h *sparingHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	h.queries++
	return runquery.Answer(query, h.runs), h.failure
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sourceOf(runs ...hostabi.Runs) Source {
	return must(Open(&sparingHost{runs: slices.Concat(runs...)}, request.Context{}))
}

// lane makes successes ten minutes apart, the last of them some days ago. Edit, unless nil, is told how many came later.
func lane(name string, count, daysAgo int, edit func(later int, run *hostabi.Run)) hostabi.Runs {
	runs := make(hostabi.Runs, count)
	for later := range runs {
		start := hostabi.Instant(now - daysAgo*day - 600*(later+1))
		runs[later] = hostabi.Run{Lane: name, StartedAt: start, DurationSeconds: 60, Success: true}
		if edit != nil {
			edit(later, &runs[later])
		}
	}
	return runs
}

func inBatchesOf(size int) func(int, *hostabi.Run) {
	return func(later int, run *hostabi.Run) { run.Batch = fmt.Sprint("b", later/size) }
}

func TestAQuestionReadsAsFarBackAsItUses(t *testing.T) {
	const all = 5000
	formula := request.EstimateArgs{Method: "formula"}
	for name, c := range map[string]struct {
		daysAgo int
		edit    func(later int, run *hostabi.Run)
		args    request.EstimateArgs
		want    int
	}{
		"a count":                      {want: 500},
		"a count in an idle lane":      {daysAgo: 2, want: 500},
		"the formula":                  {args: formula, want: 500},
		"the formula in an idle lane":  {daysAgo: 2, args: formula, want: all},
		"a guess":                      {args: request.EstimateArgs{GuessMinutes: new(2.0)}, want: 2000},
		"a streak as long as the lane": {edit: func(_ int, run *hostabi.Run) { run.Success = false }, want: all},
		"a busy day": {
			edit: func(later int, run *hostabi.Run) { run.StartedAt = hostabi.Instant(now - 100*(later+1)) },
			want: day / 100,
		},
		"starts that all tie": {
			edit: func(_ int, run *hostabi.Run) { run.StartedAt = now - 2*day },
			want: 500,
		},
		"many runs that cannot be true": {
			edit: func(later int, run *hostabi.Run) { run.DurationSeconds = float64(later%2*61 - 1) },
			want: 500,
		},
		"an item that last ran long ago": {
			edit: func(later int, run *hostabi.Run) { run.Item = fmt.Sprint(later) },
			args: request.EstimateArgs{Items: []request.Item{{Item: "4321"}}},
			want: 2000 + runsPerItem + 1,
		},
		"small batches": {edit: inBatchesOf(10), args: request.EstimateArgs{Batch: "b0"}, want: 2000},
		"large batches": {edit: inBatchesOf(1500), args: request.EstimateArgs{Batch: "b0"}, want: all},
		"an old batch":  {edit: inBatchesOf(10), args: request.EstimateArgs{Batch: "b400"}, want: all},
	} {
		recorded := must(sourceOf(lane("a", all, c.daysAgo, c.edit)).readLane("a", depthOf(c.args)))
		if len(recorded.Runs) != c.want {
			t.Errorf("%s: read %d runs, want %d", name, len(recorded.Runs), c.want)
		}
	}
}

func TestRunsAreCheckedWhateverTheHostGives(t *testing.T) {
	world := request.World{Now: new(hostabi.Instant(now)), Runs: hostabi.Runs{
		{Lane: " a ", StartedAt: 300, DurationSeconds: 1, ID: "x"},
		{Lane: "a", StartedAt: 100, DurationSeconds: 2, ID: "x"},
		{Lane: "a", StartedAt: 200, DurationSeconds: 3},
		{Lane: "a", StartedAt: 200, DurationSeconds: -1},
		{Lane: "a", StartedAt: now, DurationSeconds: day},
		{Lane: "b", StartedAt: 200, DurationSeconds: -1},
	}}
	listing := must(must(Open(nil, request.Context{World: &world})).ListLane("a"))
	want := []hostabi.Run{{Lane: "a", StartedAt: 200, DurationSeconds: 3}, {Lane: "a", StartedAt: 300, DurationSeconds: 1, ID: "x"}}
	if !slices.Equal(listing.Runs, want) || listing.Impossible != 2 {
		t.Errorf("got %+v and %d impossible", listing.Runs, listing.Impossible)
	}
}

func TestARecordedRunIsCountedWithThoseThatWereNotRead(t *testing.T) {
	receipt := must(sourceOf(lane("a", 3000, 0, nil)).Record(request.RecordRunArgs{Lane: "a", DurationMinutes: new(1.0), OK: new(true)}))
	if receipt.Total != 3001 || len(receipt.Runs) != 500 {
		t.Errorf("got a total of %d from %d runs", receipt.Total, len(receipt.Runs))
	}
}

func TestFallbacksAreTakenInTurnWhileThereAreTooFewRuns(t *testing.T) {
	source := sourceOf(lane("shop/subagent/plan", 4, 0, nil), lane("blog/subagent/plan", 20, 0, nil), lane("shop/subagent/fix", 3, 0, nil))
	for name, want := range map[string]int{"blog/subagent/plan": 20, "shop/subagent/plan": 24, "shop/subagent/new": 7} {
		fallbacks := []lanename.Fallback{
			{Group: lanename.InEveryProject(name[len("shop/"):]), Below: 10},
			{Group: lanename.StartingWith("shop/subagent/"), Below: 1},
		}
		if got := len(must(source.Like(name, "", fallbacks)).Runs); got != want {
			t.Errorf("%s goes by %d runs, want %d", name, got, want)
		}
	}
}

func TestMistakesInALanesName(t *testing.T) {
	named := func(_ int, run *hostabi.Run) { run.Item = "TestLogin" }
	source := sourceOf(lane("build-a", 2, 0, inBatchesOf(9)), lane("build-b", 2500, 1, nil), lane("checks", 1, 90, named))
	for typed, want := range map[string]string{
		"Build_A":   fmt.Sprint(Misspelt, []string{"build-a"}),
		"build-c":   fmt.Sprint(Misspelt, []string{"build-b", "build-a"}),
		"bu*":       fmt.Sprint(Pattern, []string{"build-b", "build-a"}),
		"TestLogin": fmt.Sprint(Member, []string{"checks"}),
		"b0":        fmt.Sprint(Member, []string{"build-a"}),
		"#412":      fmt.Sprint(TaskID, []string{}),
		"painting":  "",
	} {
		got := ""
		if mistake := must(source.Gather(request.EstimateArgs{Lane: typed, RemainingItems: new(1)})).Mistake; mistake != nil {
			got = fmt.Sprint(mistake.Kind, mistake.Lanes)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestARoughGuessReadsAnIdleStoreWholeOnlyForTheFormulaByName(t *testing.T) {
	source := sourceOf(lane("a", 1500, 2, nil), lane("b", 1500, 3, nil))
	for method, want := range map[string]int{"": 2000, "formula": 3000} {
		work := must(source.Gather(request.EstimateArgs{Lane: "painting", RemainingItems: new(1), Method: method}))
		if len(work.Others) != want {
			t.Errorf("method %q: read %d runs of other lanes, want %d", method, len(work.Others), want)
		}
	}
}

func TestManyItemLanesAreReadInOneQuery(t *testing.T) {
	host := &sparingHost{}
	var items []request.Item
	for i := range 30 {
		name := fmt.Sprint("stage", i)
		host.runs = append(host.runs, lane(name, 5, 0, nil)...)
		items = append(items, request.Item{Lane: name})
	}
	work := must(must(Open(host, request.Context{})).Gather(request.EstimateArgs{Lane: "stage0", Items: items}))
	if len(work.Plan.Lanes) != 30 || host.queries != 2 {
		t.Errorf("got %d lanes from %d queries", len(work.Plan.Lanes), host.queries)
	}
}

func TestAFailingHostFailsEvenAQuestionThatNeedsNoRun(t *testing.T) {
	args := request.EstimateArgs{RemainingItems: new(5), AvgRunMinutes: new(6.0)}
	work, err := must(Open(&sparingHost{failure: hostabi.ErrUnavailable}, request.Context{})).Gather(args)
	if err != nil || work.Unavailable == nil {
		t.Errorf("with no history: got %v and unavailable %v", err, work.Unavailable)
	}
	if _, err := must(Open(&sparingHost{failure: errors.New("damaged")}, request.Context{})).Gather(args); err == nil {
		t.Error("a damaged store gave no error")
	}
}

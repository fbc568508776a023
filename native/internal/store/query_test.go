package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runquery"
)

var laneNames = []string{"a", "a/x", "a/y", "ab", "b", "b/x", "é", "z"}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// variedRuns have different starts, since ties may break either way.
func variedRuns(random *rand.Rand, count int) (runs hostabi.Runs) {
	for _, start := range random.Perm(count) {
		run := runAt(laneNames[random.IntN(1+random.IntN(len(laneNames)))], float64(1+start))
		run.ID = fmt.Sprint("run", start)
		run.Success = random.IntN(4) > 0
		run.Item = pick(random, "", "intro", "outro")
		run.Batch = pick(random, "", "monday", "tuesday")
		runs = append(runs, run)
	}
	return runs
}

func randomQuery(random *rand.Rand) hostabi.RunsQuery {
	query := hostabi.RunsQuery{
		Lane:      pick(random, "", "", "", "a", "b/x", "nope"),
		Prefix:    pick(random, "", "", "", "a", "a/", "nope"),
		Contains:  pick(random, "", "", "", "x"),
		Lanes:     pick(random, nil, nil, nil, &[]string{"z", "a/x", "nope", "a", "z"}, new([]string)),
		Count:     random.IntN(3) == 0,
		TimesOnly: random.IntN(3) == 0,
	}
	switch random.IntN(4) {
	case 0:
		query.NamesOnly = true
		return query
	case 1:
		query.PageSize = pick(random, 1, 30, 1000)
		query.After = pick(random, "", "a", "aa", "b/x")
	default:
		query.Newest = pick(random, 0, 1, 3, 25, 1000)
		query.Pooled = random.IntN(2) == 0
	}
	query.Since = pick[hostabi.Instant](random, 0, 0, 40, 115)
	query.Items = pick(random, nil, nil, &[]string{"outro", "nope", "intro"})
	if !query.Count {
		query.Until = pick[hostabi.Instant](random, 0, 0, 7, 70)
	}
	query.Batch = pick(random, "", "", "", "monday")
	return query
}

func wantReferenceAnswers(t *testing.T, s Store, runs hostabi.Runs, random *rand.Rand) {
	t.Helper()
	for range 1000 {
		query := randomQuery(random)
		got, err := s.History(query)
		check(t, err)
		want := runquery.Answer(query, runs)
		// More may be true needlessly, but not when nothing could have been left out.
		moreIsRight := got.More == want.More || got.More && (query.PageSize > 0 || query.Newest > 0)
		if !slices.Equal(got.Runs, want.Runs) || !slices.Equal(got.Lanes, want.Lanes) || !moreIsRight {
			asked, _ := json.Marshal(query)
			t.Fatalf("%s\ngot  %+v\nwant %+v", asked, got, want)
		}
	}
}

func TestQueriesGiveTheReferenceAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	runs := variedRuns(random, 120)
	wantReferenceAnswers(t, storeWith(t, runs...), runs, random)
}

// withSomePending leaves the last runs pending, one of them as if a kill had left its file after its row came.
func withSomePending(t *testing.T, runs hostabi.Runs) Store {
	s := storeWith(t, runs[:len(runs)-8]...)
	for _, run := range runs[len(runs)-9:] {
		_, err := s.spool(run, keepAll, testNow)
		check(t, err)
	}
	s.Hurried = true // so that reading leaves them there
	return s
}

func TestQueriesIncludePendingRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	runs := variedRuns(random, 120)
	runs[len(runs)-1].Lane = "aa"
	wantReferenceAnswers(t, withSomePending(t, runs), runs, random)
}

func TestQueriesOfAHermesFile(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	s := newStore(t)
	conn := asAnotherProgram(t, s, hermesTables+"BEGIN")
	var runs hostabi.Runs
	for _, run := range variedRuns(random, 120) {
		const insert = "INSERT INTO runs (lane, started_at, duration_s, ok) VALUES (?, ?, 60, 1)"
		check(t, execute(conn, insert, run.Lane, float64(run.StartedAt)))
		runs = append(runs, runAt(run.Lane, float64(run.StartedAt)))
	}
	check(t, conn.Exec("COMMIT"))
	wantReferenceAnswers(t, s, runs, random)
}

func TestPooledRunsThatAllTieStayFew(t *testing.T) {
	var runs hostabi.Runs
	for i := range 100 {
		runs = append(runs, runAt(fmt.Sprint("lane", i%10), 1))
	}
	history, err := storeWith(t, runs...).History(hostabi.RunsQuery{Newest: 15, Pooled: true})
	if err != nil || len(history.Runs) != 15 || !history.More {
		t.Fatal(len(history.Runs), history.More, err)
	}
}

func TestScanGivesEveryRunInOrder(t *testing.T) {
	runs := variedRuns(rand.New(rand.NewPCG(7, 8)), 2*scanPageSize+50)
	for i := range runs {
		runs[i].Item = ""
		runs[i].Batch = ""
	}
	runs[0].Lane = "z"
	runs[0].Item = "late"
	s := withSomePending(t, runs)
	for _, lane := range []string{"", "a", "z", "nope"} {
		var got hostabi.Runs
		check(t, s.Scan(lane, func(page hostabi.Runs, named bool) error {
			if named != (lane == "" || lane == "z") || len(page) > scanPageSize+10 {
				t.Errorf("lane %q: a page of %d, named %v", lane, len(page), named)
			}
			got = append(got, page...)
			return nil
		}))
		if want := runquery.Answer(hostabi.RunsQuery{Lane: lane}, runs).Runs; !slices.Equal(got, want) {
			t.Errorf("lane %q: got %d runs, want %d in order", lane, len(got), len(want))
		}
	}
	closed := errors.New("the pipe is closed")
	if err := s.Scan("", func(hostabi.Runs, bool) error { return closed }); err == nil || err.Error() != closed.Error() {
		t.Error("a failure of the caller's came back as:", err)
	}
}

func TestListOfManyLanesFollowsEveryWriter(t *testing.T) {
	var runs hostabi.Runs
	for i := range memoLanes + 10 {
		runs = append(runs, runAt(fmt.Sprint("lane", i), 1))
	}
	s := storeWith(t, runs...)
	wantLanes := func(count int) {
		t.Helper()
		for range 2 {
			history, err := s.History(hostabi.RunsQuery{NamesOnly: true})
			if err != nil || len(history.Lanes) != count {
				t.Fatal(len(history.Lanes), count, err)
			}
		}
	}
	wantLanes(len(runs))
	other := asAnotherProgram(t, s, "INSERT INTO runs (lane, started_at, duration_s, ok) VALUES ('new', 2, 60, 1)")
	wantLanes(len(runs) + 1)
	check(t, other.Exec("DELETE FROM runs WHERE lane = 'lane1'"))
	wantLanes(len(runs))
	check(t, other.Close())
	_, err := s.Forget("lane2")
	check(t, err)
	wantLanes(len(runs) - 1)
}

package precedent

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/eta/eta/hostabi"
)

// poolRuns plays 60 runs on each number of workers in turn, with no break between.
func poolRuns(batch string, handover float64, widths ...int) (runs []hostabi.Run, end hostabi.Instant) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, workers := range widths {
		pool := benchmark(60, workers)
		pool.handover = handover
		pool.jitter = 0.2
		runs = append(runs, pool.play(random, batch, end+hostabi.Instant(handover))...)
		for _, run := range runs {
			end = max(end, run.StartedAt+hostabi.Instant(run.DurationSeconds))
		}
	}
	return runs, end
}

func TestHandoverDoesNotDependOnTheWidthAskedFor(t *testing.T) {
	for _, batch := range []string{"", "one"} {
		for _, widths := range [][]int{{1}, {3}, {8}, {4, 1}, {4, 3}, {1, 4}, {3, 4}, {4, 1, 4}} {
			for _, handover := range []float64{0, 10} {
				runs, end := poolRuns(batch, handover, widths...)
				for _, workers := range []int{1, 2, 4, 40} {
					what := fmt.Sprintf("batch %q ran on %v and goes on with %d", batch, widths, workers)
					got := Handover(end+60, runs, []float64{60}, workers).Seconds
					wantBetween(t, what, got, handover*0.8, handover+2)
				}
			}
		}
	}
}

func TestGapsCountOnlyUnderWay(t *testing.T) {
	runs, end := poolRuns("", 30, 1)
	wantBetween(t, "with nothing running", Handover(end, runs, nil, 1).Seconds, 0, 0)
	wantBetween(t, "with no history", Handover(end, nil, []float64{1}, 1).Seconds, 0, 0)
}

func TestAPipelinesGapsAreNotCountedTwice(t *testing.T) {
	slow := benchmark(10, 1)
	slow.handover = 80
	for _, earlier := range []int{1, 10} {
		runs := slow.inventedHistory(earlier)
		wantBetween(t, "delay", Learn(slow.underway(runs, 1)).meanDelay("task5"), 79, 81)
		wantBetween(t, "handover", Handover(now, runs, []float64{1}, 1).Seconds, 0, 0)
	}
}

func TestHandoverIsLessSureFromFewerGaps(t *testing.T) {
	runs := []hostabi.Run{}
	for i := range 60 {
		runs = append(runs, hostabi.Run{StartedAt: hostabi.Instant(120*i + 15*(i%2)), DurationSeconds: 100})
	}
	few := Handover(600, runs[:5], []float64{1}, 1)
	many := Handover(7200, runs, []float64{1}, 1)
	wantBetween(t, "seconds", few.Seconds, 20, 20)
	wantBetween(t, "error from 4 gaps", few.RelativeError, 0.37, 0.38)
	wantBetween(t, "error from 59 gaps", many.RelativeError, 0.09, 0.1)
}

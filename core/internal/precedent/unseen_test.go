package precedent

import (
	"fmt"
	"slices"
	"testing"

	"github.com/eta/eta/hostabi"
)

func TestAPoolsUnseenRunsBeganWhenTheirWorkersCameFree(t *testing.T) {
	pool := benchmark(40, 4)
	pool.jitter = 0.1
	underway := pool.underway(pool.inventedHistory(5), 500)
	var want float64
	for _, listed := range underway.Listed {
		want += listed.Elapsed
	}
	underway.Listed = nil
	var started int
	var got float64
	for _, item := range Learn(underway).Items {
		if item.Scenarios != nil && item.Scenarios[0].Elapsed > 0 {
			started++
			got += item.Scenarios[0].Elapsed
		}
	}
	wantBetween(t, "started", float64(started), 4, 4)
	wantBetween(t, "seconds run", got, 0.8*want, 1.2*want)
}

func TestAWaitForAnotherRunOfAPoolIsNoDelay(t *testing.T) {
	// After a pool of short tasks, "first" follows whichever of two long runs ends first.
	var runs []hostabi.Run
	for age := 6; age > 0; age-- {
		add := func(item string, start, seconds int) {
			at := now + hostabi.Instant(start-age*day)
			runs = append(runs, hostabi.Run{
				Batch: fmt.Sprint(age), Item: item, StartedAt: at, DurationSeconds: float64(seconds), Success: true,
			})
		}
		for task := range 40 {
			add(fmt.Sprint("task", task), task/4*10, 10)
		}
		add("a", 100, 1000+500*(age%2))
		add("b", 100, 1500-500*(age%2))
		add("first", 1100, 10)
	}
	outlook := Learn(seen(slices.Clone(runs)))
	wantBetween(t, "chance", outlook.chance("first"), 1, 1)
	wantBetween(t, "delay", outlook.meanDelay("first"), 0, 0)
}

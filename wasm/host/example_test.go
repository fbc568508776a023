package host_test

import (
	"context"
	"fmt"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// buildFarm has a clock and invented runs. Every other source is unavailable.
type buildFarm struct {
	hostabi.Unavailable
	now time.Time
}

func (f buildFarm) Now() (time.Time, error) { return f.now, nil }

func (f buildFarm) Runs(hostabi.RunsQuery) (history hostabi.History, err error) {
	for i, seconds := range []float64{300, 340, 360, 310, 420, 380, 330, 500, 350, 370} {
		started := hostabi.InstantOf(f.now.Add(-time.Duration(i+1) * time.Hour))
		history.Runs = append(history.Runs, hostabi.Run{Lane: "ci", StartedAt: started, DurationSeconds: seconds, Success: true})
	}
	return history, nil
}

func Example() {
	ctx := context.Background()
	wasm := etaWasm() // the bytes of eta.wasm, from os.ReadFile or go:embed
	module, err := host.Open(ctx, wasm, host.Options{CacheDir: cacheDir()})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer module.Close(ctx)

	farm := buildFarm{now: time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)}
	answer, err := module.Estimate(ctx, farm, core.Request[core.EstimateArgs]{
		Args: core.EstimateArgs{Lane: "ci", RemainingItems: new(14), Timezone: "Europe/Dublin", Method: "formula"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(answer.Answer)
	// Output: Likely between 1:22 PM and 2:01 PM today. Based on 10 runs.
}

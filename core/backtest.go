package core

import (
	"slices"

	"github.com/eta/eta/core/internal/backtest"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

type (
	// BacktestArgs says which questions to replay.
	BacktestArgs = request.BacktestArgs
	// BacktestReply scores the simulation and the formula, for each lane and for all.
	BacktestReply = backtest.Report
	// BacktestScore says how some forecasts turned out.
	BacktestScore = backtest.Score
)

// Backtest replays history through the code that answers, with no look at the future.
func Backtest(host hostabi.Host, req Request[BacktestArgs]) (BacktestReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return BacktestReply{}, err
	}
	listing, err := source.List(req.Args.Lane)
	if err != nil {
		return BacktestReply{}, err
	}
	everyLane := listing.Recorded
	hasItem := func(run hostabi.Run) bool { return run.Item != "" }
	if req.Args.Lane != "" && slices.ContainsFunc(listing.Runs, hasItem) {
		everyLane, err = source.AllLanes()
		if err != nil {
			return BacktestReply{}, err
		}
	}
	return backtest.Run(listing, everyLane.Runs, req.Args)
}

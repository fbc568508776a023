package core

import (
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
	return backtest.Run(source, req.Args)
}

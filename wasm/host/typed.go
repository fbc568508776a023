package host

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// Estimate is [core.Estimate] inside the module. As with each typed method, an error reply comes back
// as a [*core.Error]; other errors are those of [Module.Call], or a request that JSON cannot carry.
func (m *Module) Estimate(ctx context.Context, host hostabi.Host, request core.Request[core.EstimateArgs]) (core.Answer, error) {
	return callOp[core.Answer](ctx, m, host, "estimate", request)
}

// RecordRun is [core.RecordRun] inside the module.
func (m *Module) RecordRun(ctx context.Context, host hostabi.Host, request core.Request[core.RecordRunArgs]) (core.RecordRunReply, error) {
	return callOp[core.RecordRunReply](ctx, m, host, "record_run", request)
}

// History is [core.History] inside the module.
func (m *Module) History(ctx context.Context, host hostabi.Host, request core.Request[core.HistoryArgs]) (core.HistoryReply, error) {
	return callOp[core.HistoryReply](ctx, m, host, "history", request)
}

// Command is [core.Command] inside the module.
func (m *Module) Command(ctx context.Context, host hostabi.Host, request core.Request[core.CommandArgs]) (core.CommandReply, error) {
	return callOp[core.CommandReply](ctx, m, host, "command", request)
}

// ParseRuns is [core.ParseRuns] inside the module.
func (m *Module) ParseRuns(ctx context.Context, host hostabi.Host, request core.Request[core.ParseRunsArgs]) (core.RunFile, error) {
	return callOp[core.RunFile](ctx, m, host, "parse_runs", request)
}

// EstimateFile is [core.EstimateFile] inside the module.
func (m *Module) EstimateFile(ctx context.Context, host hostabi.Host, request core.Request[core.EstimateFileArgs]) (core.Answer, error) {
	return callOp[core.Answer](ctx, m, host, "estimate_file", request)
}

// Backtest is [core.Backtest] inside the module. It reports no progress.
func (m *Module) Backtest(ctx context.Context, host hostabi.Host, request core.Request[core.BacktestArgs]) (core.BacktestReply, error) {
	return callOp[core.BacktestReply](ctx, m, host, "backtest", request)
}

// Board is [core.Board] inside the module.
func (m *Module) Board(ctx context.Context, host hostabi.Host, request core.Request[core.BoardArgs]) (core.BoardReply, error) {
	return callOp[core.BoardReply](ctx, m, host, "board", request)
}

// KanbanSample is [core.KanbanSample] inside the module.
func (m *Module) KanbanSample(
	ctx context.Context,
	host hostabi.Host,
	request core.Request[core.KanbanSampleArgs],
) (core.KanbanSampleReply, error) {
	return callOp[core.KanbanSampleReply](ctx, m, host, "kanban_sample", request)
}

// LiveStep is [core.LiveStep] inside the module.
func (m *Module) LiveStep(ctx context.Context, host hostabi.Host, request core.Request[core.LiveStepArgs]) (core.LiveStepReply, error) {
	return callOp[core.LiveStepReply](ctx, m, host, "live_step", request)
}

func callOp[Reply, Args any](
	ctx context.Context,
	m *Module,
	host hostabi.Host,
	op string,
	request core.Request[Args],
) (reply Reply, err error) {
	data, err := json.Marshal(struct {
		Op string `json:"op"`
		core.Request[Args]
	}{op, request})
	if err != nil {
		return reply, fmt.Errorf("eta module: the request cannot be written as JSON: %w", err)
	}
	data, err = m.Call(ctx, host, data)
	if err != nil {
		return reply, err
	}
	var failure core.Error
	if json.Unmarshal(data, &failure) == nil && failure.Code != "" {
		return reply, &failure
	}
	err = json.Unmarshal(data, &reply)
	return reply, err
}

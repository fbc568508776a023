package core

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/trend"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

type (
	// RecordRunArgs describes one finished run.
	RecordRunArgs = request.RecordRunArgs
	// RecordRunReply confirms a stored run.
	RecordRunReply = wording.Receipt
	// HistoryArgs selects the lanes to describe.
	HistoryArgs = request.HistoryArgs
	// HistoryReply describes lanes.
	HistoryReply = wording.History
	// LaneStats describes one lane.
	LaneStats = wording.LaneStats
	// LaneForecast is what an estimate takes a run of a lane to be like.
	LaneForecast = wording.LaneForecast
	// LaneTrend says how a lane has gone by week or month.
	LaneTrend = wording.LaneTrend
)

// RecordRun stores a run that has just ended.
func RecordRun(host hostabi.Host, req Request[RecordRunArgs]) (RecordRunReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return RecordRunReply{}, err
	}
	receipt, err := source.Record(req.Args)
	if err != nil {
		return RecordRunReply{}, err
	}
	stats := laneStats(source, receipt.Runs, HistoryArgs{}, true)
	stats.RunsTotal = receipt.Total
	return RecordRunReply{Recorded: true, Lane: receipt.Lane, Stats: stats}, nil
}

// History describes one lane, with its trend, or all of them.
func History(host hostabi.Host, req Request[HistoryArgs]) (HistoryReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return HistoryReply{}, err
	}
	if req.Args.Lane != "" {
		return describeLane(source, req.Args)
	}
	return describeLanes(source, req.Args)
}

// mostModelled is the longest list in which a model is fitted to each lane. That many take a third of a second.
const mostModelled = 500

func describeLanes(source evidence.Source, args HistoryArgs) (HistoryReply, error) {
	recent := request.Or(args.Recent, 0)
	pass, err := source.StartPass(recent == 0 || args.TimesOnly)
	if err != nil {
		return HistoryReply{}, err
	}
	modelled := pass.Lanes <= mostModelled
	lanes := make(map[string]LaneStats, pass.Lanes)
	err = pass.Each(func(lane string, runs []hostabi.Run) {
		lanes[lane] = laneStats(source, runs, args, modelled)
	})
	if err != nil {
		return HistoryReply{}, err
	}
	reply := wording.Lanes(lanes, pass.Listing)
	if !modelled {
		wording.NoteUnmodelled(&reply, mostModelled)
	}
	return reply, nil
}

func laneStats(source evidence.Source, runs []hostabi.Run, args HistoryArgs, modelled bool) LaneStats {
	var usual forecast.Forecast
	if modelled {
		usual = forecast.UsualRun(runs, source.Now)
	} else {
		usual = forecast.ObservedRun(runs, source.Now)
	}
	stats := wording.Stats(runs, usual, source.Now)
	for _, run := range history.Newest(runs, request.Or(args.Recent, 0)) {
		if args.TimesOnly {
			run = hostabi.Run{Lane: run.Lane, StartedAt: run.StartedAt, DurationSeconds: run.DurationSeconds, Success: run.Success}
		}
		stats.Recent = append(stats.Recent, run)
	}
	return stats
}

func describeLane(source evidence.Source, args HistoryArgs) (HistoryReply, error) {
	lane := request.LaneName(args.Lane)
	listing, err := source.ListLane(lane)
	if err != nil {
		return HistoryReply{}, err
	}
	stats := laneStats(source, listing.Runs, args, true)
	reply := wording.Lanes(map[string]LaneStats{lane: stats}, listing)
	if len(listing.Runs) > 0 {
		zone := source.Zone("")
		found := trend.Of(listing.Runs, zone.Location, trend.Unit(args.Period))
		wording.AddTrend(&reply, lane, found, zone, source.Now)
	}
	return reply, nil
}

// LaneNames lists the recorded lanes whose names start with a prefix, in order, without reading their runs.
func LaneNames(host hostabi.Host, prefix string) ([]string, error) {
	source, err := evidence.Open(host, Context{})
	if err != nil {
		return nil, err
	}
	return source.LaneNames(prefix)
}

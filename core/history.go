package core

import (
	"slices"
	"time"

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
	stats := wording.Stats(receipt.Runs, forecast.UsualRun(receipt.Runs, source.Now), source.Now)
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

// describeLanes goes by each lane's newest runs, so that a long lane costs no more than a full one.
func describeLanes(source evidence.Source, args HistoryArgs) (HistoryReply, error) {
	skim, err := source.StartSkim()
	if err != nil {
		return HistoryReply{}, err
	}
	recent := request.Or(args.Recent, 0)
	skim.TimesOnly = args.Brief || recent == 0
	skim.Formula = !args.Brief
	usualRun := forecast.UsualRun
	modelled := skim.Lanes() <= mostModelled
	if !modelled {
		usualRun = forecast.ObservedRun
		skim.Newest = forecast.ObservedRuns
	}
	skim.Newest = max(skim.Newest, recent)

	lanes := map[string]LaneStats{}
	err = skim.Each(func(lane string, runs []hostabi.Run, total int) {
		stats := laneStats(runs, usualRun(runs, source.Now), source.Now, args)
		stats.RunsTotal = total
		lanes[lane] = stats
	})
	reply := wording.Lanes(lanes, skim.Listing)
	if !modelled {
		wording.NoteUnmodelled(&reply, mostModelled)
	}
	return reply, err
}

func laneStats(runs []hostabi.Run, usual forecast.Forecast, now time.Time, args HistoryArgs) LaneStats {
	stats := wording.Stats(runs, usual, now)
	if recent := request.Or(args.Recent, 0); recent > 0 {
		stats.Recent = slices.Clone(history.Newest(runs, recent))
	}
	if args.Brief {
		return wording.Brief(stats)
	}
	return stats
}

func describeLane(source evidence.Source, args HistoryArgs) (HistoryReply, error) {
	lane := request.LaneName(args.Lane)
	listing, err := source.ListLane(lane)
	if err != nil {
		return HistoryReply{}, err
	}
	stats := laneStats(listing.Runs, forecast.UsualRun(listing.Runs, source.Now), source.Now, args)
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

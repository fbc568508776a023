package core

import (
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
	lane, recorded, err := source.Record(req.Args)
	if err != nil {
		return RecordRunReply{}, err
	}
	return RecordRunReply{Recorded: true, Lane: lane, Stats: wording.Stats(recorded.Runs, source.Now, 0)}, nil
}

// History describes one lane, with its trend, or all of them.
func History(host hostabi.Host, req Request[HistoryArgs]) (HistoryReply, error) {
	source, err := open(host, &req)
	if err != nil {
		return HistoryReply{}, err
	}
	listing, err := source.List(req.Args.Lane)
	if err != nil {
		return HistoryReply{}, err
	}
	reply := wording.Lanes(listing, source.Now, request.Or(req.Args.Recent, 0))
	if req.Args.Lane != "" && len(listing.Runs) > 0 {
		zone := source.Zone("")
		found := trend.Of(listing.Runs, zone.Location, trend.Unit(req.Args.Period))
		wording.AddTrend(&reply, request.LaneName(req.Args.Lane), found, zone, source.Now)
	}
	return reply, nil
}

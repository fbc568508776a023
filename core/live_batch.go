package core

import (
	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/live"
	"github.com/eta/eta/hostabi"
)

type (
	// LiveBatch is a batch under way, or the part that one session has in it, from [LiveState]'s Batch.
	LiveBatch = live.Batch
	// BatchRow is a batch's view, with what the next look at it starts from.
	BatchRow = live.BatchRow
)

// JoinBatches adds up the parts of each batch. All of them must record in one store.
func JoinBatches(parts []LiveBatch) []LiveBatch { return live.JoinBatches(parts) }

// NextBatchRow brings a batch's row up to date, from the zero row at first. It is cheap unless something is due.
func NextBatchRow(host hostabi.Host, batch LiveBatch, before BatchRow) (BatchRow, error) {
	source, err := evidence.Open(readOnce(host), Context{})
	if err != nil {
		return before, err
	}
	return live.NextBatchRow(source, batch, before), nil
}

// EstimateLiveBatch forecasts the rest of a batch, with its progress. The deadline may be empty.
func EstimateLiveBatch(host hostabi.Host, batch LiveBatch, deadline string) (Answer, error) {
	source, err := evidence.Open(readOnce(host), Context{})
	if err != nil {
		return Answer{}, err
	}
	return live.EstimateBatch(source, batch, deadline)
}

// snapshotHost gives the same runs each time, or an item that ended between two reads would count twice.
type snapshotHost struct {
	hostabi.Host
	read map[hostabi.RunsQuery]hostabi.History
}

func readOnce(host hostabi.Host) hostabi.Host {
	return snapshotHost{host, map[hostabi.RunsQuery]hostabi.History{}}
}

func (s snapshotHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	if history, known := s.read[query]; known {
		return history, nil
	}
	history, err := s.Host.Runs(query)
	if err == nil {
		s.read[query] = history
	}
	return history, err
}

// FollowedView makes an answer about a batch into its next view, which keeps the id, label and start of the one before.
func FollowedView(before RunEstimateView, answer Answer) RunEstimateView {
	return live.FollowedView(before, answer)
}

// Package livehost has what every Go driver of the live tracker does, wherever it keeps sessions and runs.
package livehost

import (
	"cmp"
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// At gives a step its host: a clock that stands at now, and a way to read runs.
func At(now time.Time, read func(hostabi.RunsQuery) (hostabi.History, error)) hostabi.Host {
	return stepHost{now: now, read: read}
}

type stepHost struct {
	hostabi.Unavailable
	now  time.Time
	read func(hostabi.RunsQuery) (hostabi.History, error)
}

func (h stepHost) Now() (time.Time, error) { return h.now, nil }

func (h stepHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) { return h.read(query) }

// StoreEffects records the runs that have finished, and retracts those that turned out not to have.
// It goes on after a failure, and gives the first.
func StoreEffects(effects []core.LiveEffect, record func(hostabi.Run) error, retract func(lane, id string) error) (failure error) {
	for _, effect := range effects {
		if effect.Retract != nil {
			failure = cmp.Or(failure, retract(effect.Retract.Lane, effect.Retract.ID))
		}
		if effect.Run != nil {
			failure = cmp.Or(failure, record(*effect.Run))
		}
	}
	return failure
}

// SortRows puts sessions in the order in which they are listed, oldest first. Each must have a run.
func SortRows(rows []core.SessionRow) {
	slices.SortFunc(rows, func(a, b core.SessionRow) int {
		return cmp.Or(cmp.Compare(a.RunEstimates[0].StartedAt, b.RunEstimates[0].StartedAt), cmp.Compare(a.SessionID, b.SessionID))
	})
}

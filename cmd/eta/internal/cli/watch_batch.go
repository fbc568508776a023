package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/follow"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	batchForecastEvery = 2 * time.Second
	// batchStartWait lets a script start the watch just before the batch's first item.
	batchStartWait, batchStartPoll = 3 * time.Second, 100 * time.Millisecond
)

// scriptBatch follows a batch that is made of `eta run` or `eta live`.
type scriptBatch struct {
	host               *native.Host
	id, lane, deadline string

	batch      core.LiveBatch
	status     follow.Status
	forecastAt time.Time
}

func watchBatch(in invocation) error {
	lane, err := in.laneFlag()
	if err != nil {
		return err
	}
	deadline, err := in.deadline()
	if err != nil {
		return err
	}
	watched := scriptBatch{host: in.host, id: strings.TrimSpace(in.String("batch")), lane: lane, deadline: deadline}
	if watched.id == "" {
		return errors.New("--batch is empty; give the id that the batch's runs share")
	}
	if err := watched.awaitStart(); err != nil {
		return err
	}
	_, err = in.follow(watched.look)
	return err
}

func (b *scriptBatch) awaitStart() error {
	for began := time.Now(); time.Since(began) < batchStartWait; time.Sleep(batchStartPoll) {
		if going, err := b.find(); going || err != nil {
			return err
		}
	}
	return fmt.Errorf("no batch %.80q is going; `eta live list` shows those that are", b.id)
}

// find keeps the batch as it stands, if it is going.
func (b *scriptBatch) find() (going bool, err error) {
	batches, err := b.host.Batches()
	batches = slices.DeleteFunc(batches, func(batch core.LiveBatch) bool {
		return batch.ID != b.id || b.lane != "" && batch.Lane != core.LaneName(b.lane)
	})
	if err != nil || len(batches) == 0 {
		return false, err
	}
	if len(batches) > 1 {
		return false, fmt.Errorf("lanes %q and %q both have a batch %.80q; choose one with --lane", batches[0].Lane, batches[1].Lane, b.id)
	}
	b.batch = batches[0]
	return true, nil
}

func (b *scriptBatch) look(context.Context) (follow.Status, error) {
	going, err := b.find()
	switch {
	case err != nil:
	case !going:
		b.status.Ended = true
		err = b.forecast(b.batch.Ended())
	case time.Since(b.forecastAt) >= batchForecastEvery:
		err = b.forecast(b.batch)
	}
	if err != nil && b.status.Title == "" {
		return b.status, err
	}
	status := b.status
	if err != nil { // it may pass, so keep watching
		status.Notes = []string{err.Error()}
	}
	return status, nil
}

func (b *scriptBatch) forecast(batch core.LiveBatch) error {
	b.forecastAt = time.Now()
	answer, err := core.EstimateLiveBatch(b.host, batch, b.deadline)
	if err != nil {
		return err
	}
	b.status.Title = cmp.Or(batch.Label, batch.Lane) + " " + batch.ID
	b.status.Answer = answer
	b.status.Failed = b.status.Ended && answer.Progress != nil && answer.Progress.Failed > 0
	return nil
}

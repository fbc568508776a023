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
	total              int

	batch      core.LiveBatch
	status     follow.Status
	forecastAt time.Time
}

func watchBatch(in invocation) error {
	if err := checkBatchFlags(in); err != nil {
		return err
	}
	lane, err := in.laneFlag()
	if err != nil {
		return err
	}
	deadline, err := in.deadline()
	if err != nil {
		return err
	}
	watched := scriptBatch{host: in.host, id: strings.TrimSpace(in.String("batch")), lane: lane, deadline: deadline}
	watched.total = in.Int("total")
	if watched.id == "" {
		return errors.New("--batch is empty; give the id that the batch's runs share")
	}
	if err := watched.awaitStart(); err != nil {
		return err
	}
	_, err = in.follow(watched.look)
	return err
}

func checkBatchFlags(in invocation) error {
	if in.NArg() > 0 {
		return errors.New("--batch follows runs of eta run or eta live, and a file is a batch of its own; give one or the other")
	}
	if in.IsSet("lanes") {
		return errors.New("--batch sees for itself how many run at once, so leave out --lanes")
	}
	for _, flag := range withLogFlags(nil) {
		name := flag.Names()[0]
		if in.IsSet(name) && !slices.Contains([]string{"lane", "total", "by", "notify"}, name) {
			return fmt.Errorf("--%s is for following a log, so leave it out with --batch", name)
		}
	}
	if in.IsSet("total") && in.Int("total") < 1 {
		return errors.New("--total must be 1 or more")
	}
	return nil
}

// awaitStart also accepts a batch that has already ended.
func (b *scriptBatch) awaitStart() error {
	for began := time.Now(); time.Since(began) < batchStartWait; time.Sleep(batchStartPoll) {
		if going, err := b.find(); going || err != nil {
			return err
		}
	}
	args := core.EstimateArgs{Lane: b.lane, Batch: b.id, RemainingItems: new(0), Progress: true}
	stored, err := core.Estimate(b.host, core.Request[core.EstimateArgs]{Args: args})
	if err != nil {
		return err
	}
	if stored.Lane == nil || stored.Progress == nil || stored.Progress.Done == 0 {
		return fmt.Errorf("no batch %.80q is going or stored; `eta live list` shows what is going", b.id)
	}
	b.batch = core.LiveBatch{ID: b.id, Lane: *stored.Lane, Total: b.total}
	return nil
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
	b.batch.Total = cmp.Or(b.total, b.batch.Total)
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
	if progress := answer.Progress; b.status.Ended && progress != nil {
		stoppedShort := progress.Total < batch.Total
		b.status.Failed = progress.Failed > 0 || stoppedShort
		if stoppedShort {
			b.status.Notes = []string{fmt.Sprintf("It stopped after %s of %s.",
				core.FormatCount(progress.Done), core.FormatPlural(batch.Total, "item"))}
		}
	}
	return nil
}

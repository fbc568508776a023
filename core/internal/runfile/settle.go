package runfile

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
	"github.com/eta/eta/hostabi"
)

// longestRun catches a misread unit or end. It is under the 400 days after which GitHub's clean-up moves
// a run's updatedAt.
const longestRun = 365 * parse.Day

// origin is what settling a run needs once the whole file has been seen.
type origin struct {
	at                                        int32
	bareDuration, bareGuess, fromEnd, fromEta bool
	cached, reused                            bool
	job                                       string
}

// runKey is a run that has an ID.
type runKey struct{ lane, id string }

func (c *collector) keep(e record.Entry, t timing) {
	if e.Duration == "" {
		t.duration = math.Round(float64(t.end-t.start)*1e6) / 1e6
	}
	if longest := e.Layout.Tool.Longest; longest > 0 && t.duration > longest {
		c.skip(outcome.LateEnd, e.At)
		c.note(e.Layout.Tool.TooLongNote)
		return
	}
	if e.MayBeStep && c.isDuringLastRun(t.start) {
		c.skip(outcome.JobStep, e.At)
		return
	}
	c.voteOnUnit(e, t)
	if e.Start == "" {
		t.start = t.end
	}
	if e.Identity != "" {
		e.ID = e.Identity + "-" + parse.FormatExact(math.Floor(float64(t.start)))
	}
	if key := (runKey{e.Lane, cmp.Or(e.ID, e.KeyInFile)}); key.id != "" && !e.Layout.Tool.IsEta {
		if c.seen[key] {
			c.skip(outcome.Repeated, e.At)
			return
		}
		c.seen[key] = true
	}
	if e.Duration == "" && c.tool == "" && e.Layout.HoldsWait() {
		c.note(fmt.Sprintf("the lengths count from creation (%.60q), so they hold the wait as well as the work; "+
			"if a column says when work began, name it with %s", e.Layout.NameOf(record.Start), record.Start.Option()))
	}
	if e.Layout.Tool.IsEta {
		e.Source = strings.Clone(e.Source)
	}
	c.result.Runs = append(c.result.Runs, hostabi.Run{
		Lane: e.Lane, StartedAt: t.start, DurationSeconds: t.duration, Success: e.Outcome == outcome.Succeeded,
		GuessSeconds: t.guess, ID: e.ID, Source: e.Source, Item: e.Item, Tags: e.Tags, Batch: e.Batch,
	})
	from := origin{
		at: int32(e.At), bareDuration: t.bareDuration, bareGuess: t.bareGuess, fromEnd: e.Start == "", fromEta: e.Layout.Tool.IsEta,
	}
	if c.following {
		from.job, from.reused = strings.Clone(e.Job), e.Reused
	}
	c.origins = append(c.origins, from)
}

func (c *collector) isDuringLastRun(at hostabi.Instant) bool {
	if len(c.result.Runs) == 0 {
		return false
	}
	last := c.result.Runs[len(c.result.Runs)-1]
	return at > last.StartedAt && float64(at-last.StartedAt) < last.DurationSeconds
}

func (c *collector) finish() (Result, error) {
	if err := c.objection(); err != nil {
		return Result{}, err
	}
	c.settleRuns()
	c.settleWorkflows()
	if c.goTests != nil {
		c.result.Running = append(c.result.Running, c.goTests.unfinished()...)
		c.result.Rows += len(c.result.Running)
	}
	if len(c.tagKeys) > 0 {
		c.note(c.tagsNote())
	}
	if c.moments.UsedOrder {
		c.note("dates were read in the order " + c.moments.Order)
	}
	if c.moments.AssumedZone {
		c.note("times without a zone were read as " + c.zone.String())
	}
	if c.numbers.Mark == ',' {
		c.note("numbers were read with a decimal comma")
	}
	c.result.Format = cmp.Or(c.tool, c.result.Format)
	return c.result.withPlainNotes(), nil
}

// objection says why the records so far cannot be taken as they were read.
func (c *collector) objection() error {
	switch {
	case len(c.held) > 0:
		return c.doubt
	case !c.usable && c.nearest != nil && (c.result.Rows > 0 || len(c.candidates.times) > 0):
		return c.refusal(c.nearest)
	}
	return cmp.Or(c.findSparseColumn(), c.tooManyUnreadable(), c.missingOutcomes(), c.unnamed.doubt(), c.units.doubt())
}

// settleRuns gives bare numbers their unit, then sets aside the runs that cannot be true.
func (c *collector) settleRuns() {
	name, confirmed := c.units.winner()
	unit, unitOption := request.UnitSeconds(name), request.Arg("duration_unit")
	unitNote := "durations have no unit and were read as seconds; " + unitOption + " changes that"
	if confirmed {
		unitNote = "durations were read as " + name + ", which fits the end times"
	}
	kept := c.result.Runs[:0]
	for i, run := range c.result.Runs {
		from := c.origins[i]
		if from.bareDuration {
			run.DurationSeconds = parse.Scale(run.DurationSeconds, unit)
			c.note(unitNote)
		}
		if from.bareGuess {
			run.GuessSeconds = min(parse.Scale(run.GuessSeconds, unit), math.MaxFloat64)
		}
		if from.fromEnd {
			run.StartedAt -= hostabi.Instant(run.DurationSeconds)
		}
		flaw := request.FlawOf(run, c.now)
		if from.fromEta { // a copy of a store keeps what the store keeps
			flaw = request.LastingFlawOf(run)
		}
		switch {
		case from.cached:
			c.skip(outcome.Cached, int(from.at))
			c.passOver(record.Entry{Outcome: outcome.Cached, Item: run.Item, Batch: run.Batch})
		case c.replay && run.StartedAt+hostabi.Instant(run.DurationSeconds) > c.now:
			c.later = true
		case flaw == request.NegativeLength:
			c.skip(outcome.Negative, int(from.at))
		case !from.fromEta && run.DurationSeconds > longestRun:
			c.skip(outcome.LateEnd, int(from.at))
			c.note("runs longer than a year were set aside; check the end times and " + unitOption)
		case flaw == request.EndsInFuture:
			c.skip(outcome.Future, int(from.at))
			c.note("runs that end in the future were set aside; check the time zone, " + request.Arg("date_order") + " and " + unitOption)
		case flaw != request.NoFlaw:
			c.skip(outcome.Impossible, int(from.at))
		default:
			c.origins[len(kept)] = from
			kept = append(kept, run)
		}
	}
	c.result.Runs = kept
}

func (c *collector) settleWorkflows() {
	for i, run := range c.result.Runs {
		c.result.Runs[i].Lane = c.workflows.Settled(run.Lane)
	}
	for i, run := range c.result.Running {
		c.result.Running[i].Lane = c.workflows.Settled(run.Lane)
	}
}

package main

import (
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/eta/eta/internal/replay"
)

// All chosen.
const (
	// A kind with fewer questions in a trace is left out, as mostly noise.
	fewestQuestions = 6
	// drawsPerQuestion bounds the search in a trace that can answer few questions of a kind.
	drawsPerQuestion = 10
	// refusalSeconds is the forecast that a refusal by eta counts as.
	refusalSeconds = 366 * 24 * 60 * 60
)

// outcomes says how each forecaster did.
type outcomes struct{ eta, formula, resampling replay.Outcome }

func (o *outcomes) add(other outcomes, weight float64) {
	o.eta.Add(other.eta, weight)
	o.formula.Add(other.formula, weight)
	o.resampling.Add(other.resampling, weight)
}

// cell is the mean outcome of one kind of question in one trace.
type cell struct {
	trace, kind string
	questions   int
	outcomes
}

func scoreTrace(t trace, chosen options) ([]cell, error) {
	var cells []cell
	for _, kind := range t.kinds() {
		measured, err := measureKind(kind, chosen, seeded(chosen.seed, t.name+"/"+kind.name))
		if err != nil {
			return nil, err
		}
		if len(measured) < fewestQuestions {
			continue
		}
		mean := cell{trace: t.name, kind: kind.name, questions: len(measured)}
		for _, one := range measured {
			mean.add(one, 1/float64(len(measured)))
		}
		cells = append(cells, mean)
	}
	return cells, nil
}

// measureKind draws in order and answers on every core, so that the number of cores changes no figure.
func measureKind(kind kind, chosen options, random *rand.Rand) ([]outcomes, error) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	results := make([]*outcomes, chosen.questions)
	asked := 0
	for draws := 0; asked < chosen.questions && draws < drawsPerQuestion*chosen.questions; draws++ {
		question, ok := kind.draw(random)
		if !ok {
			continue
		}
		if chosen.anonymous {
			question.Question = question.Anonymous()
		}
		result := &results[asked]
		asked++
		own := rand.New(rand.NewPCG(random.Uint64(), random.Uint64()))
		workers.Go(func() (err error) {
			*result, err = measure(question, own)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	var measured []outcomes
	for _, result := range results {
		if result != nil {
			measured = append(measured, *result)
		}
	}
	return measured, nil
}

// measure gives nil for a question that the formula refuses.
func measure(question solved, random *rand.Rand) (*outcomes, error) {
	formula, ok, err := question.Anonymous().Forecast("formula")
	if err != nil || !ok {
		return nil, err
	}
	eta, ok, err := question.Forecast("auto")
	if err != nil {
		return nil, err
	}
	if !ok {
		eta = replay.Range{Likely: refusalSeconds, Worst: refusalSeconds}
	}
	return &outcomes{
		eta:        question.Judge(eta, question.truth),
		formula:    question.Judge(formula, question.truth),
		resampling: question.Judge(resample(question.Question, random), question.truth),
	}, nil
}

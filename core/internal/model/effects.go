package model

import "slices"

// effects is an additive model of log length. It is fitted stagewise, each term to the residuals so far: the
// item's length in other lanes, each size, each tag from the coarsest to the shortestLength, and the name.
type effects struct {
	slopes  []slope
	factors []factor
	// past is the total effect on each past run. A factor's part comes only from the runs before it.
	past []float64
}

// feature reads something from a run's name and tags, and reports false when they do not have it.
type feature[T any] func(item string, tags tagValues) (T, bool)

func (e *effects) any() bool { return len(e.slopes)+len(e.factors) > 0 }

// on is the total effect on a coming run.
func (e *effects) on(item string, tags tagValues) (sum float64) {
	for _, term := range e.slopes {
		sum += term.on(item, tags)
	}
	for _, term := range e.factors {
		sum += term.on(item, tags)
	}
	return sum
}

// residual is a past run with what the terms so far leave unexplained of its log length.
type residual struct {
	item  string
	tags  tagValues
	ok    bool
	value float64
}

func fitEffects(f *features, known featureSet) effects {
	runs := make([]residual, len(f.past))
	for i, past := range f.past {
		runs[i] = residual{item: past.run.Item, ok: past.OK, value: past.log}
		if len(known.tagKeys) > 0 {
			runs[i].tags = f.values(past.run.Tags)
		}
	}
	e := effects{past: make([]float64, len(runs))}
	if known.named && len(f.otherLanes.effects) > 0 {
		e.addSlope(runs, fitSlope(runs, f.otherLanes.effectOf, 1))
	}
	var factors []factor
	for _, key := range known.tagKeys {
		if term := fitSlope(runs, sizeTag(key), 0); term.coefficient != 0 {
			e.addSlope(runs, term)
		}
		factors = append(factors, newFactor(runs, categoryTag(key)))
	}
	slices.SortStableFunc(factors, func(a, b factor) int { return len(a.levels) - len(b.levels) })
	if known.named {
		factors = append(factors, newFactor(runs, name))
	}
	for _, term := range factors {
		e.addFactor(runs, term)
	}
	return e
}

func name(item string, _ tagValues) (string, bool) { return item, item != "" }

func categoryTag(key string) feature[string] {
	return func(_ string, tags tagValues) (string, bool) {
		value, has := tags[key]
		return value.category, has
	}
}

func sizeTag(key string) feature[float64] {
	return func(_ string, tags tagValues) (float64, bool) { return tags[key].logSize, tags[key].isSize }
}

func (e *effects) addSlope(runs []residual, term slope) {
	e.slopes = append(e.slopes, term)
	for i := range runs {
		effect := term.on(runs[i].item, runs[i].tags)
		runs[i].value -= effect
		e.past[i] += effect
	}
}

func (e *effects) addFactor(runs []residual, term factor) {
	predicted, useful := term.fit(runs)
	if !useful {
		return
	}
	e.factors = append(e.factors, term)
	for i, level := range term.ofRun {
		if level != noLevel {
			runs[i].value -= term.effects[level]
			e.past[i] += predicted[i]
		}
	}
}

package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// noiseSteps is how many equally likely values stand for a distribution of noise. Chosen.
const noiseSteps = 64

// noiseTable keeps exp out of the inner loop.
type noiseTable [noiseSteps]float64

// logisticQuantiles tabulates the standard logistic distribution. All noise is log-logistic, because its
// tail is a power law and its quantiles have a closed form.
func logisticQuantiles() (table noiseTable) {
	for i := range table {
		share := portable.Middle(i, noiseSteps)
		table[i] = portable.Log(share / (1 - share))
	}
	return table
}

// noiseScales says how far a coming run may be from the past run that it copies, in log length.
type noiseScales struct {
	spread float64
	// sampleSize is the pool's effective sample size: how many real runs it is worth.
	sampleSize float64
	// jitter applies to every copy, novel to a run unlike any so far, and shift to a whole path.
	jitter, novel, shift float64
}

func scalesFor(spread, sampleSize float64) noiseScales {
	ratio := spread / halfNoiseSpread
	square := float64(ratio * ratio)
	strength := square / (1 + square)
	return noiseScales{
		spread:     spread,
		sampleSize: sampleSize,
		jitter:     spread * jitterOverRuns / sampleSize,
		novel:      float64(strength * novelScale),
		shift:      float64(strength * (shiftScale + shiftOverRuns/sampleSize)),
	}
}

// scalesOfKnownLength is for a typical length that the caller vouches for, with no run to show its spread.
// Chosen: one run in ten is half as long again, as in the formula.
func scalesOfKnownLength() noiseScales {
	return noiseScales{spread: 0.3, sampleSize: 50, jitter: 0.15, novel: 0.3, shift: 0.08}
}

// noise is a set of scales with the factors that they give.
type noise struct {
	noiseScales
	jitters, novelties, shifts noiseTable
}

func (m *Model) newNoise(scales noiseScales) *noise {
	n := &noise{noiseScales: scales}
	for i, quantile := range &m.logistic {
		n.jitters[i] = portable.Exp(float64(scales.jitter * quantile))
		n.novelties[i] = portable.Exp(float64(scales.novel * (quantile + float64(novelSkew*math.Abs(quantile)))))
		n.shifts[i] = portable.Exp(float64(scales.shift * quantile))
	}
	return n
}

package model

import "github.com/eta/eta/core/internal/history"

// mixedPool is a pool under one mixture's weights.
type mixedPool struct {
	mix  *mixture
	from *pool
}

// Mean is the mean length of such runs, noise aside. It is cheap, since most of it is shared between predictions.
func (p *Prediction) Mean() float64 {
	mix := p.mixture()
	var total float64
	for kind, from := range p.pools {
		if from == nil || mix.weights[kind][windows-1] == 0 {
			continue
		}
		part := p.model.partOfMean(mixedPool{mix, from}, kind)
		if kind == adjustedPool {
			part = float64(part * p.effect)
		}
		total += part
	}
	return float64(total * p.scale)
}

func (m *Model) partOfMean(key mixedPool, kind int) float64 {
	part, known := m.partsOfMeans[key]
	if known {
		return part
	}
	past := history.Newest(key.from.past, memory)
	for i, run := range past {
		part += float64(run.Seconds * key.mix.chance(kind, len(past)-1-i, len(past)))
	}
	if m.partsOfMeans == nil {
		m.partsOfMeans = map[mixedPool]float64{}
	}
	m.partsOfMeans[key] = part
	return part
}

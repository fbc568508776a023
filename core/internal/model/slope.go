package model

// slopePrecision is that of the prior on a slope, which so has a standard deviation of a half. Chosen.
const slopePrecision = 4

// slope is a term that is linear in a number: a power law, as both are logarithms.
type slope struct {
	read              feature[float64]
	mean, coefficient float64
}

func (s slope) on(item string, tags tagValues) float64 {
	value, has := s.read(item, tags)
	if !has {
		return 0
	}
	return float64(s.coefficient * (value - s.mean))
}

// fitSlope is ridge regression toward a prior slope.
func fitSlope(runs []residual, read feature[float64], prior float64) slope {
	var xs, ys []float64
	for _, run := range runs {
		if value, has := read(run.item, run.tags); has {
			xs = append(xs, value)
			ys = append(ys, run.value)
		}
	}
	if len(xs) == 0 {
		return slope{read: read, coefficient: prior}
	}
	meanX := mean(xs)
	meanY := mean(ys)
	var xx, xy, yy float64
	for i := range xs {
		x := xs[i] - meanX
		y := ys[i] - meanY
		xx += float64(x * x)
		xy += float64(x * y)
		yy += float64(y * y)
	}
	// Sizes that differ by less than this are one size, and a line through two points is no perfect fit. Chosen.
	const sameSize, priorSquares = 1e-9, priorSpread * priorSpread
	if xx < sameSize {
		return slope{read: read, mean: meanX, coefficient: prior}
	}
	variance := (max(yy-xy*xy/xx, 0) + priorSquares) / float64(len(xs)-1)
	ridge := float64(slopePrecision * variance)
	return slope{read: read, mean: meanX, coefficient: (xy + float64(ridge*prior)) / (xx + ridge)}
}

func mean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Package wording turns numbers into the sentences, risks and notes of an answer.
package wording

import (
	"fmt"
	"math"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// agree picks the words that go with a count.
func agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }

func round(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

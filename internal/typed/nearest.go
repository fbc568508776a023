package typed

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest finds the name that a mistyped one most likely meant, or "" when none is close. Of equally
// close names the first wins.
func Nearest(text string, names []string) string {
	text = strings.ToLower(text)
	// A third of the letters may be wrong; two always may, from four letters, so that a swap is caught.
	allowed := max(len(text)/3, min(len(text)/2, 2))
	best, bestDistance := "", allowed+1
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := allowed + 1
		if len(text) <= len(lower)+allowed {
			distance = levenshtein.ComputeDistance(text, lower)
		}
		if len(text) >= 3 && strings.Contains(lower, text) {
			distance = min(distance, allowed)
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	return best
}

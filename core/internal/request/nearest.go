package request

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest finds the name that a mistyped one most likely meant, or "" when none is close. Of equally
// close names the first wins.
func Nearest(typed string, names []string) string {
	typed = strings.ToLower(typed)
	// A third of the letters may be wrong; two always may, from four letters, so that a swap is caught.
	allowed := max(len(typed)/3, min(len(typed)/2, 2))
	best, bestDistance := "", allowed+1
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := allowed + 1
		if len(typed) <= len(lower)+allowed {
			distance = levenshtein.ComputeDistance(typed, lower)
		}
		if len(typed) >= 3 && strings.Contains(lower, typed) {
			distance = min(distance, allowed)
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	return best
}

// Suggest ends an error about an unknown name with the nearest known one, or with all of them.
func Suggest(typed string, names []string) string {
	if nearest := Nearest(typed, names); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(names, ", ")
}

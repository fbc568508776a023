package request

import (
	"fmt"
	"strings"

	"github.com/eta/eta/internal/typed"
)

// Nearest finds the name that a mistyped one most likely meant, or "" when none is close.
func Nearest(text string, names []string) string { return typed.Nearest(text, names) }

// Suggest ends an error about an unknown name with the nearest known one, or with all of them.
func Suggest(text string, names []string) string {
	if nearest := Nearest(text, names); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(names, ", ")
}

package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/eta/eta/cmd/eta/internal/term"
)

func printJSON(out *term.Screen, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		out.Put(escapeJSON(string(data)), "\n")
	}
	return err
}

// escapeJSON spells out what encoding/json leaves raw and a terminal obeys: DEL, the C1 controls and
// bidi marks. They can only stand inside strings, so the value is unchanged.
func escapeJSON(encoded string) string {
	var escaped strings.Builder
	escaped.Grow(len(encoded))
	for _, r := range encoded {
		if r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

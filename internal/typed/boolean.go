// Package typed reads words as people type them: in any letter case, and with slips.
package typed

import "strings"

// Boolean reads true or false in any of their usual spellings.
func Boolean(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "t", "1", "yes", "on":
		return true, true
	case "false", "f", "0", "no", "off":
		return false, true
	}
	return false, false
}

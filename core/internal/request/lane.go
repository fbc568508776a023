package request

import (
	"strings"
	"unicode/utf8"
)

// maxLaneName is hermes-eta's limit, kept so that both programs file a run under the same name.
const maxLaneName = 120

// LaneName gives the name under which a lane is stored: trimmed, cut to length, "default" when empty.
func LaneName(name string) string {
	name = strings.TrimSpace(name)
	if len(name) > maxLaneName && utf8.RuneCountInString(name) > maxLaneName {
		name = strings.TrimSpace(string([]rune(name)[:maxLaneName]))
	}
	if name == "" {
		return "default"
	}
	return name
}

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

// MaxItemLanes is how many lanes the items may name beside the question's own. It is far above any real
// pipeline's, and keeps fitting a model to each within seconds.
const MaxItemLanes = 1000

// checkItemLanes needs no host, so it refuses before anything is read.
func (a EstimateArgs) checkItemLanes() error {
	names := map[string]bool{}
	for i := range a.Items {
		if typed := a.Items[i].Lane; typed != "" {
			names[LaneName(typed)] = true
		}
	}
	limit := MaxItemLanes
	if a.Lane == "" {
		limit++ // any of them may prove to be the question's own
	} else {
		delete(names, LaneName(a.Lane))
	}
	if len(names) > limit {
		return TooManyItemLanes(len(names))
	}
	return nil
}

// TooManyItemLanes is the refusal of a list past [MaxItemLanes].
func TooManyItemLanes(count int) error {
	return Errorf(LimitExceeded, "items name %d lanes; the limit is %d. Tell items apart by item or tags instead", count, MaxItemLanes)
}

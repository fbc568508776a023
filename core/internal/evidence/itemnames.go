package evidence

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/request"
)

// mostNewItems bounds the search, and a list with more new names than that is new work. Chosen.
const mostNewItems = 4

func (w *Work) findMisspeltItem(listed []request.Item) {
	if len(listed) == 0 {
		return
	}
	known := map[string]bool{"": true}
	for _, lane := range w.Plan.Lanes {
		for _, run := range slices.Concat(history.Newest(lane.History.Runs, history.Memory), lane.History.Others) {
			known[run.Item] = true
		}
	}
	var unknown []string
	unlisted := maps.Clone(known)
	for _, item := range listed {
		delete(unlisted, item.Item)
		if !known[item.Item] {
			unknown = append(unknown, item.Item)
		}
	}
	if len(unknown) == 0 || len(unknown) > mostNewItems {
		return
	}
	names := slices.Sorted(maps.Keys(unlisted))
	for _, name := range unknown {
		// The next of a numbered series is no slip.
		if meant := nearestSlip(name, names); meant != "" && withoutDigits(meant) != withoutDigits(name) {
			w.MisspeltItem = name
			w.MeantItem = meant
			return
		}
	}
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}

package core

import (
	"time"

	"github.com/eta/eta/core/internal/wording"
)

// FormatDuration writes a length in seconds as answers do: "45 s", "6 min", "1 h 28 min", "3 days".
func FormatDuration(seconds float64) string { return wording.Duration(seconds) }

// FormatAgo writes an age in seconds as answers do: "just now", "6 min ago", "14 years ago".
func FormatAgo(seconds float64) string { return wording.Ago(seconds) }

// FormatMoment writes a time as answers do, in now's zone: "3:55 PM today", "9:30 AM on Wed Jun 17".
// A time that the clocks show twice names its zone: "1:25 AM EST today".
func FormatMoment(at, now time.Time) string { return wording.Moment(at, now) }

// FormatPercent writes a share from 0 to 1 as answers do: "63%", "over 99%".
func FormatPercent(share float64) string { return wording.Percent(share) }

// FormatCount writes a whole number as answers do: "2,000".
func FormatCount(n int) string { return wording.Count(n) }

// FormatPlural writes a count with its noun as answers do: "1 run", "2,000 runs".
func FormatPlural(n int, noun string) string { return wording.Plural(n, noun) }

// Package wording turns numbers into the sentences, risks and notes of an answer.
package wording

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Duration writes a length in seconds as people say it.
func Duration(seconds float64) string {
	minutes := math.Round(seconds / 60)
	switch {
	case seconds == 0:
		return "0 s"
	case seconds < 59.5:
		return fmt.Sprintf("%.0f s", max(math.Round(seconds), 1))
	case minutes < 90:
		return fmt.Sprintf("%.0f min", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%.1f h", minutes/60)
	}
	return fmt.Sprintf("%.1f days", minutes/(24*60))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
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

// calendar names times relative to now, in now's zone.
type calendar struct{ now time.Time }

// maxOffset keeps an absurd worst case inside time.Duration's range.
const maxOffset = 200 * 365 * 24 * 60 * 60

func (c calendar) after(seconds float64) time.Time {
	return c.now.Add(time.Duration(min(seconds, maxOffset) * float64(time.Second))).Round(time.Second)
}

func clock(t time.Time) string { return t.Format("3:04 PM") }

func (c calendar) day(t time.Time) string {
	date := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	switch days := date(t).Sub(date(c.now)) / (24 * time.Hour); {
	case days == 0:
		return "today"
	case days == 1:
		return "tomorrow"
	case days > 1 && days < 7:
		return t.Format("Mon Jan 2")
	}
	return t.Format("Jan 2, 2006")
}

func (c calendar) moment(t time.Time) string { return clock(t) + " " + c.day(t) }

func (c calendar) span(likely, worst time.Time) string {
	switch {
	case c.day(likely) != c.day(worst):
		return fmt.Sprintf("Likely %s, %s at worst.", c.moment(likely), c.moment(worst))
	case clock(likely) == clock(worst) && worst.Sub(likely) < time.Minute:
		return fmt.Sprintf("Likely around %s.", c.moment(likely))
	}
	return fmt.Sprintf("Likely between %s and %s.", clock(likely), c.moment(worst))
}

// iso always writes a numeric offset, as hermes-eta does.
func iso(t time.Time) string { return t.Format("2006-01-02T15:04:05-07:00") }

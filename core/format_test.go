package core_test

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/eta/eta/core"
)

func TestFormatsMatchTheSharedTable(t *testing.T) {
	content, err := os.ReadFile("../testdata/formats.json")
	if err != nil {
		t.Fatal(err)
	}
	var table struct {
		Duration, Ago, Percent, Count, Moment [][2]any
		Timezone, Now                         string
	}
	if err := json.Unmarshal(content, &table); err != nil {
		t.Fatal(err)
	}
	now := momentIn(t, table.Now, table.Timezone)
	check := func(name string, rows [][2]any, format func(value any) string) {
		if len(rows) == 0 {
			t.Errorf("%s has no rows", name)
		}
		for _, row := range rows {
			if got := format(row[0]); got != row[1] {
				t.Errorf("%s of %v is %q, want %q", name, row[0], got, row[1])
			}
		}
	}
	check("duration", table.Duration, func(value any) string { return core.FormatDuration(value.(float64)) })
	check("ago", table.Ago, func(value any) string { return core.FormatAgo(value.(float64)) })
	check("percent", table.Percent, func(value any) string { return core.FormatPercent(value.(float64)) })
	check("count", table.Count, func(value any) string { return core.FormatCount(int(value.(float64))) })
	check("moment", table.Moment, func(value any) string { return core.FormatMoment(momentIn(t, value.(string), "UTC"), now) })
}

func TestATimeThatTheClocksShowTwiceNamesItsZone(t *testing.T) {
	now := momentIn(t, "2026-11-01T00:30:00-04:00", "America/New_York")
	for at, want := range map[string]string{
		"2026-11-01T00:59:00-04:00": "12:59 AM today",
		"2026-11-01T01:35:00-04:00": "1:35 AM EDT today",
		"2026-11-01T01:25:00-05:00": "1:25 AM EST today",
		"2026-11-01T02:00:00-05:00": "2:00 AM today",
		"2026-03-08T03:10:00-04:00": "3:10 AM on Mar 8",
	} {
		if got := core.FormatMoment(momentIn(t, at, "UTC"), now); got != want {
			t.Errorf("%s is %q, want %q", at, got, want)
		}
	}
}

func momentIn(t *testing.T, text, zone string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at.In(location)
}

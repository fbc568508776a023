package request

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

func FuzzCommand(f *testing.F) {
	for _, text := range []string{
		"writer 14", `'night build' 3 4`, "@drafter press", `cron "Proof dough" 2`, `it's 3`, "a\\ b 007", "board", "3 --lane=cron",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		words := SplitCommand(text)
		args, ok := ParseCommand(words)
		if !ok || Check(&args) != nil || !utf8.ValidString(text) {
			return
		}
		if again := SplitCommand(shellquote.Join(words...)); !slices.Equal(again, words) {
			t.Errorf("%q came back as %q", words, again)
		}
		// Every word must show in the question, as it was typed.
		plain := readChat(words)
		if lane, chosen := plain.options["lane"]; chosen {
			plain.words = append([]string{laneOption, lane}, plain.words...)
		}
		named, _ := NameWords(plain.words)
		read := map[string]string{"lane": args.Lane, "cron_job": args.CronJob, "kanban_assignee": args.KanbanAssignee, "board": args.Board}
		for name, count := range map[string]*int{"remaining_items": args.RemainingItems, "queue_ahead": args.QueueAhead} {
			if count != nil {
				read[name], named[name] = strings.TrimLeft(strconv.Itoa(*count), "0"), strings.TrimLeft(named[name], "0")
			}
		}
		for name, word := range named {
			if read[name] != strings.TrimSpace(word) {
				t.Errorf("%s %q was read as %q", name, word, read[name])
			}
		}
	})
}

func FuzzDuration(f *testing.F) {
	for _, text := range []string{"90s", "1h30m", "2 hours 5 min", ".5d", "250ms", "1 WEEK", "1e3s"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		seconds, ok := ParseDuration(text)
		if !ok {
			return
		}
		if !(seconds >= 0) || math.IsInf(seconds, 0) {
			t.Fatalf("got %v", seconds)
		}
		if standard, err := time.ParseDuration(text); err == nil && math.Abs(standard.Seconds()-seconds) > 1e-5 {
			t.Errorf("got %v s, and the standard library %v", seconds, standard)
		}
		if longer, ok := ParseDuration(text + " 1m"); !ok || longer != seconds+60 {
			t.Errorf("got %v, and %v for a minute more", seconds, longer)
		}
	})
}

func FuzzDeadline(f *testing.F) {
	for i, text := range []string{
		"17:00", "5pm", "noon", "tomorrow 9am", "fri at 17:00", "2027-01-05 17:00", "2027/1/5", "today", "in 90 min", "+2h",
		"2027-01-05T17:00:00+01:00", "1799150400", "2:30 a.m.", "midnight, sunday", "7:15",
	} {
		f.Add(text, uint16(i*4001), uint8(i))
	}
	// These have skipped an hour, half an hour, midnight and a whole day.
	var zones []*time.Location
	for _, name := range []string{"UTC", "America/New_York", "Australia/Lord_Howe", "America/Havana", "Pacific/Apia"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			f.Fatal(err)
		}
		zones = append(zones, zone)
	}
	f.Fuzz(func(t *testing.T, text string, quarters uint16, zone uint8) {
		now := time.Date(2011, 1, 1, 0, 15*int(quarters), 0, 0, time.UTC).In(zones[int(zone)%len(zones)])
		deadline, err := ParseDeadline(text, now)
		if err != nil {
			if failure, ok := errors.AsType[*Error](err); !ok || failure.Code != InvalidArgument {
				t.Fatalf("got %v", err)
			}
			return
		}
		if deadline.Location() != now.Location() || deadline.Year() < 1969 || deadline.Year() > 9000 {
			t.Fatalf("got %v", deadline)
		}
		// An answer repeats the deadline, and asking with that must mean the same.
		again, err := ParseDeadline(deadline.UTC().Format(time.RFC3339Nano), now)
		if deadline.Unix() >= firstUnixDeadline && (err != nil || again.Sub(deadline).Abs() > time.Millisecond) {
			t.Errorf("%v came back as %v, %v", deadline, again, err)
		}
		if _, bare := parseClock(text); bare && (!deadline.After(now) || deadline.Sub(now) > 26*time.Hour) {
			t.Errorf("at %v, the next showing is not %v", now, deadline)
		}
	})
}

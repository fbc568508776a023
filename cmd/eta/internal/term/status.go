package term

import (
	"fmt"
	"slices"
	"time"

	"github.com/eta/eta/core"
)

// maxStatusLabel keeps a long project name from crowding out its countdown.
const maxStatusLabel = 24

// StatusLine writes a session on one line of at most that many columns, or any length for zero.
func (s *Screen) StatusLine(views []core.RunEstimateView, now time.Time, columns int) {
	line := sessionStatus(views, now, 0, true)
	if columns > 0 && line.Width() > columns {
		line = sessionStatus(views, now, columns, false)
	}
	s.Put(s.render(line.fit(columns)), "\n")
}

// StatusRow is one run's label and countdown, styled for this screen.
func (s *Screen) StatusRow(label string, view core.RunEstimateView, now time.Time, columns int) string {
	return s.render(labelled(label, statusChip(view, now), nil, columns).fit(columns))
}

// sessionStatus names the turn and as many of its subagents as fit, and counts the rest.
func sessionStatus(views []core.RunEstimateView, now time.Time, columns int, withLateMark bool) (line Cell) {
	more := func(count int) Cell {
		if count == 0 {
			return nil
		}
		return Text(Dim, fmt.Sprintf(" +%d", count))
	}
	for i, view := range views {
		rest := more(len(views) - i - 1)
		if i == 0 {
			line = labelled(Fit(view.Label, maxStatusLabel), statusChip(view, now), rest, columns)
			if withLateMark {
				line = append(line, lateMark(view, now)...)
			}
			continue
		}
		longer := slices.Concat(line, Text(Dim, " · "), labelled(Fit(view.Label, maxStatusLabel), statusChip(view, now), nil, 0))
		if columns > 0 && longer.Width()+rest.Width() > columns {
			return append(line, more(len(views)-i)...)
		}
		line = longer
	}
	return line
}

// statusChip says when a time is the time worked, which could be taken for the time left.
func statusChip(view core.RunEstimateView, now time.Time) Cell {
	chip := Chip(view, now)
	if !view.Estimated() {
		chip[0].Text += " so far"
	}
	return chip
}

// labelled shortens the label, never the chip, to leave room for what follows.
func labelled(label string, chip, following Cell, columns int) Cell {
	room := columns - chip.Width() - following.Width() - 1
	label = Escape(label)
	switch {
	case label == "" || columns > 0 && room < 2:
		return chip
	case columns > 0:
		label = Fit(label, room)
	}
	return append(Text(Plain, label+" "), chip...)
}

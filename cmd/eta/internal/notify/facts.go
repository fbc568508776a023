package notify

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

// Event is why the command runs.
type Event string

// The events: three ends and two warnings.
const (
	Done    Event = "done"
	Failed  Event = "failed"
	Stopped Event = "stopped"
	Late    Event = "late"
	Stuck   Event = "stuck"
)

// Facts are what the command is told. One that is not known stays zero.
type Facts struct {
	Event Event
	// Name is that of the work, and Item that of the part of it that is stuck.
	Name, Item string
	// Now is in the zone that times are written in.
	Now     time.Time
	Elapsed time.Duration

	// Done includes Failed.
	Done, Failed, Total int
	ExitCode            *int

	LikelyAt, WorstAt, Deadline time.Time
	Chance                      *float64
}

// longestText stays far below the system's limit on one variable.
const longestText = 500

// environment sets every variable, if only to nothing, so that none is inherited from an outer eta.
func (f Facts) environment() []string {
	var exitCode, chance, done, failed, total string
	if f.ExitCode != nil {
		exitCode = strconv.Itoa(*f.ExitCode)
	}
	if f.Chance != nil {
		chance = strconv.FormatFloat(*f.Chance, 'f', 2, 64)
	}
	if f.isBatch() {
		done, failed = strconv.Itoa(f.Done), strconv.Itoa(f.Failed)
	}
	if f.Total > 0 {
		total = strconv.Itoa(f.Total)
	}
	return []string{
		"ETA_EVENT=" + string(f.Event),
		"ETA_MESSAGE=" + f.message(),
		"ETA_NAME=" + oneLine(f.Name),
		"ETA_ITEM=" + oneLine(f.Item),
		fmt.Sprintf("ETA_ELAPSED_SECONDS=%.0f", f.Elapsed.Seconds()),
		"ETA_DONE=" + done,
		"ETA_FAILED=" + failed,
		"ETA_TOTAL=" + total,
		"ETA_EXIT_CODE=" + exitCode,
		"ETA_LIKELY_AT=" + f.timestamp(f.LikelyAt),
		"ETA_WORST_AT=" + f.timestamp(f.WorstAt),
		"ETA_DEADLINE=" + f.timestamp(f.Deadline),
		"ETA_CHANCE=" + chance,
	}
}

func (f Facts) isBatch() bool { return f.Total > 0 || f.Done > 0 }

func oneLine(text string) string { return term.Fit(term.Escape(text), longestText) }

func (f Facts) timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.In(f.Now.Location()).Format(time.RFC3339)
}

// message starts with a word of eta's own, so that no program takes it for an option or a file's name.
func (f Facts) message() string {
	name, elapsed := oneLine(f.Name), core.FormatDuration(f.Elapsed.Seconds())
	var sentences []string
	switch f.Event {
	case Done:
		sentences = append(sentences, fmt.Sprintf("Done: %s, in %s.", name, elapsed))
	case Failed:
		sentences = append(sentences, fmt.Sprintf("Failed: %s, after %s.", name, elapsed))
	case Stopped:
		sentences = append(sentences, fmt.Sprintf("Stopped: %s, after %s.", name, elapsed))
	case Late:
		sentences = append(sentences, fmt.Sprintf("Looks late: %s, after %s.", name, elapsed))
	case Stuck:
		sentences = append(sentences, fmt.Sprintf("Looks stuck: %s, after %s.", name, elapsed))
	}
	if f.Item != "" {
		sentences = append(sentences, oneLine(f.Item)+" is far past its usual length.")
	}
	if f.isBatch() {
		sentences = append(sentences, term.Counts(f.Done, f.Failed, f.Total)+".")
	}
	if f.Chance != nil && !f.Deadline.IsZero() {
		sentences = append(sentences, fmt.Sprintf("Chance by %s: %s.", core.FormatMoment(f.Deadline, f.Now), core.FormatPercent(*f.Chance)))
	}
	if f.LikelyAt.After(f.Now) {
		sentences = append(sentences, "Even odds by "+core.FormatMoment(f.LikelyAt, f.Now)+".")
	}
	return strings.Join(sentences, " ")
}

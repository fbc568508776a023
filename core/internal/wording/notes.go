package wording

import (
	"fmt"
	"strings"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

// Noted holds an answer's caveats. NoteCodes has a stable word for each of Notes, in the same order.
type Noted struct {
	Notes     []string `json:"notes"`
	NoteCodes []string `json:"note_codes"`
	// NoteArguments has the argument that acts on each note, or "". It is left out when no note has one.
	NoteArguments []string `json:"note_arguments,omitempty"`
}

func noNotes() Noted { return Noted{Notes: []string{}, NoteCodes: []string{}} }

func (n *Noted) note(code, format string, values ...any) {
	n.Notes = append(n.Notes, fmt.Sprintf(format, values...))
	n.NoteCodes = append(n.NoteCodes, code)
	if n.NoteArguments == nil && argumentFor(code) == "" {
		return
	}
	for _, code := range n.NoteCodes[len(n.NoteArguments):] {
		n.NoteArguments = append(n.NoteArguments, argumentFor(code))
	}
}

// argumentFor gives the argument that acts on a note. Sentences never name it, as each surface has its own word for it.
func argumentFor(code string) string {
	switch code {
	case "timezone_fallback":
		return "timezone"
	case "retries_counted", "refused":
		return "retry_failures"
	case "one_at_a_time":
		return "lanes"
	case "no_odds", "thin_day":
		return "method"
	case "history_unused":
		return "guess_minutes"
	}
	return ""
}

func (n Noted) noteLines() (lines []string) {
	for _, note := range n.Notes {
		lines = append(lines, "Note: "+note)
	}
	return lines
}

func (n *Noted) noteZone(zone evidence.Zone) {
	for _, name := range zone.Unloadable {
		n.note("timezone_fallback", "Time zone %.60q could not be loaded, so times are in %s. "+
			"Use an IANA name such as America/New_York.", name, zone)
	}
	if len(zone.Unloadable) == 0 && zone.Source == evidence.UTCFallback {
		n.note("timezone_fallback", "No time zone is known, so times are in UTC.")
	}
}

func (n *Noted) noteRecorded(recorded evidence.Recorded) {
	if recorded.Unavailable != nil {
		n.note("runs_unavailable", "Run history was not read: %v.", recorded.Unavailable)
	}
	if left := recorded.Impossible; left > 0 {
		n.note("impossible_runs", "Left out %s that cannot be true (a negative length, or an end after now).", count(left, "run"))
	}
}

func (n *Noted) noteImport(done *hostabi.Import) {
	if done == nil {
		return
	}
	words := "Read " + count(done.Imported, "past subagent run") + " from Hermes's session history"
	if done.Reason != "" {
		words += " (" + done.Reason + ")"
	}
	n.note("history_import", "%s.", words)
}

func (n *Noted) noteListing(listing evidence.Listing) {
	if listing.Unknown != "" {
		n.note("unknown_lane", "%s", noSuchLane(listing.Unknown, listing.Nearest))
	}
	n.noteRecorded(listing.Recorded)
}

const retryOptOut = "If failed items are not run again, turn retries off."

func (e estimate) notes() Noted {
	noted := noNotes()
	noted.noteZone(e.work.Zone)
	noted.noteRecorded(e.work.Recorded)
	// An import that went well is no reason to do anything.
	if done := e.work.Import; done != nil && done.Reason != "" && strings.HasPrefix(e.work.Name, "subagent") {
		noted.noteImport(done)
	}
	if seen := e.work.SeenRunning; seen > 0 {
		noted.note("running_seen", "The work left includes %s going in this lane now.", count(seen, "run"))
	}
	e.noteKanban(&noted)
	e.noteCron(&noted)
	e.noteItems(&noted)
	e.noteOdds(&noted)
	switch {
	case e.work.Kanban != nil || (e.work.Cron != nil && e.Refusal != 0):
		// Hermes decides what is retried.
	case e.Refusal == verdict.FailureStreak || e.Refusal == verdict.RarelySucceeds:
		noted.note("retries_counted", "This takes it that a failed item must be run again. If it is not, turn retries off.")
	case e.Refusal == 0 && e.rateRestsOnThinDay():
		noted.note("thin_day", "The success rate is from only %s of the last 24 hours, and is pulled toward 80%% for that. "+
			"A simulation goes by the earlier runs too.", count(e.work.Stats.Count, "run"))
	case e.Refusal == 0 && e.retriesMatter():
		noted.note("retries_counted", "The times allow for retries. %s", retryOptOut)
	}
	return noted
}

// Under this success rate, retries add a third or more to the work. Chosen.
const costlyRate = 0.75

// retriesMatter reports whether a caller who never said that failed items are run again would get a very different answer.
func (e estimate) retriesMatter() bool {
	retried := e.WorstRuns >= float64(e.work.Items)+0.5
	stated := e.ObservedRate
	if e.statesExpectedRate() {
		stated = e.ExpectedRate
	}
	return retried && !e.work.Asked.Retries && stated < costlyRate
}

// rateRestsOnThinDay reports whether the formula's window holds a failure and too few runs, though the lane has many.
func (e estimate) rateRestsOnThinDay() bool {
	stats := e.work.Stats
	thin := stats.Count < verdict.FewRuns && stats.Total >= manyRuns
	return thin && e.Finishes == nil && e.work.SuccessRate == nil && e.ObservedRate < 1
}

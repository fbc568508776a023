// Package runcsv writes eta's CSV export, which reads back exactly and has no cell that acts as a spreadsheet formula.
package runcsv

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// Writer writes one file, in as many parts as its caller likes.
type Writer struct {
	out     *csv.Writer
	header  []string
	started bool
}

// NewWriter includes the item, batch and tags columns only when asked.
func NewWriter(w io.Writer, withNames bool) *Writer {
	header := []string{"lane", "started_at", "duration_seconds", "success", "guess_seconds", "id", "source"}
	if withNames {
		header = append(header, "item", "batch", "tags")
	}
	return &Writer{out: csv.NewWriter(w), header: header}
}

// HasNames reports whether a run needs those columns.
func HasNames(run hostabi.Run) bool { return run.Item != "" || run.Batch != "" || !run.Tags.IsZero() }

// Write adds runs to the file and flushes it. The first call also writes the header.
func (w *Writer) Write(runs hostabi.Runs) error {
	if !w.started {
		w.started = true
		if err := w.out.Write(w.header); err != nil {
			return err
		}
	}
	for _, run := range runs {
		guessed := ""
		if run.GuessSeconds != 0 {
			guessed = exact(run.GuessSeconds)
		}
		row := []string{
			guard(run.Lane), exactInstant(run.StartedAt), exact(run.DurationSeconds), strconv.FormatBool(run.Success),
			guessed, guard(run.ID), guard(run.Source), guard(run.Item), guard(run.Batch), guard(run.Tags.String()),
		}
		if err := w.out.Write(row[:len(w.header)]); err != nil {
			return err
		}
	}
	w.out.Flush()
	return w.out.Error()
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// exactInstant is RFC 3339 where that loses nothing, else Unix seconds.
func exactInstant(at hostabi.Instant) string {
	if at >= 0 && at < 1e10 && hostabi.InstantOf(at.Time()) == at {
		return at.Time().Format(time.RFC3339Nano)
	}
	return exact(float64(at))
}

// cellBreaks start a new cell in a spreadsheet that is set to another separator.
const cellBreaks = ";\t\r\n"

// guard puts an apostrophe wherever a spreadsheet could see the start of a formula.
func guard(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		if (i == 0 || strings.IndexByte(cellBreaks, text[i-1]) >= 0) && strings.ContainsRune("=+-@＝＋－＠'\" \t\r\n", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Unguard takes those apostrophes out.
func Unguard(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	var out strings.Builder
	for i, r := range text {
		if r != '\'' || i > 0 && strings.IndexByte(cellBreaks, text[i-1]) < 0 {
			out.WriteRune(r)
		}
	}
	return out.String()
}

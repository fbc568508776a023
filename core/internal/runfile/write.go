package runfile

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// WriteCSV writes runs so that Read gives them back exactly and no cell acts as a spreadsheet formula.
func WriteCSV(w io.Writer, runs hostabi.Runs) error {
	out := csv.NewWriter(w)
	header := []string{"lane", "started_at", "duration_seconds", "success", "guess_seconds", "id", "source"}
	if slices.ContainsFunc(runs, hasNames) {
		header = append(header, "item", "batch", "tags")
	}
	if err := out.Write(header); err != nil {
		return err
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
		if err := out.Write(row[:len(header)]); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func hasNames(run hostabi.Run) bool { return run.Item != "" || run.Batch != "" || !run.Tags.IsZero() }

// WriteJSONLines writes one object for each run. The seven keys of every CSV export are always there: that
// is how Read knows to trust the id.
func WriteJSONLines(w io.Writer, runs hostabi.Runs) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	for _, run := range runs {
		line := struct {
			hostabi.Run
			GuessSeconds float64 `json:"guess_seconds"`
			ID           string  `json:"id"`
			Source       string  `json:"source"`
		}{run, run.GuessSeconds, run.ID, run.Source}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return out.Flush()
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
	for i, r := range text {
		if (i == 0 || strings.IndexByte(cellBreaks, text[i-1]) >= 0) && strings.ContainsRune("=+-@＝＋－＠'\" \t\r\n", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func unguard(text string) string {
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

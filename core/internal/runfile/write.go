package runfile

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strconv"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runcsv"
)

// WriteCSV writes runs so that Read gives them back exactly and no cell acts as a spreadsheet formula.
func WriteCSV(w io.Writer, runs hostabi.Runs) error {
	return runcsv.NewWriter(w, slices.ContainsFunc(runs, runcsv.HasNames)).Write(runs)
}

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

func unguard(text string) string { return runcsv.Unguard(text) }

// Package export writes runs as files that runfile.Read gives back whole.
package export

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runcsv"
)

// CSV writes runs so that runfile.Read gives them back exactly and no cell acts as a spreadsheet formula.
func CSV(w io.Writer, runs hostabi.Runs) error {
	return runcsv.NewWriter(w, slices.ContainsFunc(runs, runcsv.HasNames)).Write(runs)
}

// JSONLines writes one object for each run. The seven keys of every CSV export are always there: that
// is how runfile.Read knows to trust the id.
func JSONLines(w io.Writer, runs hostabi.Runs) error {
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

package native

import (
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/store"
)

// ImportCounts says what became of imported runs. Added, Already and Trimmed sum to the runs given.
type ImportCounts struct {
	// Added runs are new and now stored.
	Added int `json:"added"`
	// Already counts runs that the store, or another of the files, already had.
	Already int `json:"already"`
	// Trimmed runs were not stored, because their lane has keep_runs later ones.
	Trimmed int `json:"trimmed"`
	// Displaced counts runs stored before that later runs pushed past keep_runs.
	Displaced int `json:"displaced"`
}

// ImportReport gives an import's counts in all and for each lane.
type ImportReport struct {
	ImportCounts
	// Updated counts the stored runs that gained an ID, an item, a batch, tags or a guess.
	Updated int                     `json:"updated,omitempty"`
	Lanes   map[string]ImportCounts `json:"lanes"`
}

// Import stores the new runs of several files, all or nothing. A run is known by its ID, or without
// one by its lane, item, start, length and outcome; equal rows within one file all count. A stored run
// gains the fields that it lacked. progress, unless nil, hears how many of the runs have been dealt
// with, and must not write to the store.
func (h *Host) Import(files []hostabi.Runs, progress func(done, total int)) (ImportReport, error) {
	files, err := storableFiles(files)
	if err != nil {
		return ImportReport{}, err
	}
	keep, err := h.setup.PrepareToStore()
	if err != nil {
		return ImportReport{}, err
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	outcomes, err := h.setup.Store.Import(files, keep, progress)
	if err != nil {
		return ImportReport{}, err
	}
	return reportOf(outcomes), nil
}

func reportOf(outcomes []store.Outcome) ImportReport {
	report := ImportReport{Lanes: make(map[string]ImportCounts, len(outcomes))}
	for _, lane := range outcomes {
		report.Lanes[lane.Lane] = ImportCounts{lane.Added, lane.Already, lane.Trimmed, lane.Displaced}
		report.Added += lane.Added
		report.Already += lane.Already
		report.Trimmed += lane.Trimmed
		report.Displaced += lane.Displaced
		report.Updated += lane.Updated
	}
	return report
}

// storableFiles leaves the caller's runs as they are, and copies only a file in which a name changes.
func storableFiles(files []hostabi.Runs) ([]hostabi.Runs, error) {
	storable := slices.Clone(files)
	for file, runs := range files {
		copied := false
		for i, given := range runs {
			run, err := core.StorableRun(given)
			if err != nil {
				return nil, err
			}
			if run == given {
				continue
			}
			if !copied {
				storable[file] = slices.Clone(runs)
				copied = true
			}
			storable[file][i] = run
		}
	}
	return storable, nil
}

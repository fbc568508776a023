package native

import "github.com/eta/eta/hostabi"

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
	Lanes map[string]ImportCounts `json:"lanes"`
}

// Import stores the new runs of several files, all or nothing. A run is known by its ID, or without
// one by its lane, start, length and outcome; equal rows within one file all count. progress, unless
// nil, hears how many of the runs have been dealt with, and must not write to the store.
func (h *Host) Import(files []hostabi.Runs, progress func(done, total int)) (ImportReport, error) {
	keep, err := h.prepareToStore()
	if err != nil {
		return ImportReport{}, err
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	outcomes, err := h.store.Import(files, keep, progress)
	if err != nil {
		return ImportReport{}, err
	}
	report := ImportReport{Lanes: make(map[string]ImportCounts, len(outcomes))}
	for _, lane := range outcomes {
		report.Lanes[lane.Lane] = ImportCounts{lane.Added, lane.Already, lane.Trimmed, lane.Displaced}
		report.Added += lane.Added
		report.Already += lane.Already
		report.Trimmed += lane.Trimmed
		report.Displaced += lane.Displaced
	}
	return report, nil
}

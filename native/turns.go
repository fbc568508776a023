package native

import (
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native/internal/store"
)

// PastTurn is an agent's turn or subagent, as its transcript shows it.
type PastTurn struct {
	// Run needs an ID that is the same whenever the turn is read.
	Run hostabi.Run
	// EndedAt is later than the run's start plus its length when the turn waited for a person.
	EndedAt hostabi.Instant
	// ProjectGone says that a hook may have recorded the turn under another project's name.
	ProjectGone bool
}

// ImportTurns stores the turns that are new, all or nothing. Their IDs must differ. A turn is not new when
// any lane has its ID, or when the live tracker recorded it, under another ID and with slightly other times.
func (h *Host) ImportTurns(turns []PastTurn) (ImportReport, error) {
	storable := make([]store.Turn, len(turns))
	for i, turn := range turns {
		run, err := core.StorableRun(turn.Run)
		if err != nil {
			return ImportReport{}, err
		}
		turn.Run = run
		storable[i] = store.Turn(turn)
	}
	if len(turns) == 0 {
		return reportOf(nil), nil
	}
	keep, err := h.setup.PrepareToStore()
	if err != nil {
		return ImportReport{}, err
	}
	outcomes, err := h.setup.Store.ImportTurns(storable, keep)
	if err != nil {
		return ImportReport{}, err
	}
	return reportOf(outcomes), nil
}

package native

import (
	"fmt"

	"github.com/eta/eta/hostabi"
)

// Kanban reads a board of the Hermes home, changing nothing (docs/hermes.md).
func (h *Host) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	if h.setup.NoHermes != nil {
		return hostabi.Board{}, fmt.Errorf("%w: %w", hostabi.ErrUnavailable, h.setup.NoHermes)
	}
	return h.setup.Hermes.Kanban(query)
}

// Cron reads the Hermes home's scheduled jobs, changing nothing.
func (h *Host) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	if h.setup.NoHermes != nil {
		return hostabi.Cron{}, fmt.Errorf("%w: %w", hostabi.ErrUnavailable, h.setup.NoHermes)
	}
	return h.setup.Hermes.Cron(query)
}

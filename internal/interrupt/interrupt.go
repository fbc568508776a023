// Package interrupt lets a server stop a call whose client has left.
package interrupt

import "github.com/eta/eta/hostabi"

// Host is the host of one call. Once Err gives an error, the core abandons its forecast or replay, and
// nothing more is read. A run is still stored, because a client need not wait to hear that it was.
type Host struct {
	hostabi.Host
	// Err is asked often. A context's Err fits.
	Err func() error
}

// Runs reads runs unless the client has left.
func (h Host) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	if err := h.Err(); err != nil {
		return hostabi.History{}, err
	}
	return h.Host.Runs(query)
}

// Kanban reads a board unless the client has left.
func (h Host) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	if err := h.Err(); err != nil {
		return hostabi.Board{}, err
	}
	return h.Host.Kanban(query)
}

// Cron reads jobs unless the client has left.
func (h Host) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	if err := h.Err(); err != nil {
		return hostabi.Cron{}, err
	}
	return h.Host.Cron(query)
}

package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/eta/eta/core"
)

const (
	pollEvery = 250 * time.Millisecond
	// keepAliveEvery lets a page miss one clock event and still tell within 30 seconds that the server has stopped.
	keepAliveEvery = 10 * time.Second
	// backlog is how many updates a client may fall behind before it is dropped.
	backlog = 16
)

// hub reads the sessions once for all its clients, and only while it has any.
type hub struct {
	host                      Host
	pollEvery, keepAliveEvery time.Duration
	joined                    chan struct{} // wakes the poller
	clockSentAt               time.Time     // the poller's own

	mutex   sync.Mutex
	clients map[*client]struct{}
	polling bool
}

type client struct {
	// updates is closed when the hub drops the client. All clients share the bytes.
	updates chan []byte
	// fault, once updates is closed, says why the sessions could not be read.
	fault   error
	greeted bool
}

func newHub(host Host) *hub {
	return &hub{
		host: host, pollEvery: pollEvery, keepAliveEvery: keepAliveEvery,
		joined: make(chan struct{}, 1), clients: map[*client]struct{}{},
	}
}

// join gives nil when the hub is full.
func (h *hub) join() *client {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.clients) >= maxClients {
		return nil
	}
	c := &client{updates: make(chan []byte, backlog)}
	h.clients[c] = struct{}{}
	if !h.polling {
		h.polling = true
		go h.poll()
	}
	select {
	case h.joined <- struct{}{}:
	default:
	}
	return c
}

func (h *hub) leave(c *client) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	delete(h.clients, c)
}

func (h *hub) poll() {
	var seen seenRuns
	h.clockSentAt = time.Now()
	for {
		select {
		case <-h.joined:
		case <-time.After(h.pollEvery):
		}
		if h.retire() {
			return
		}
		seen = h.refresh(seen)
	}
}

func (h *hub) retire() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.polling = len(h.clients) > 0
	return !h.polling
}

// refresh sends newcomers the whole list and the others what has changed. It never waits for a client.
func (h *hub) refresh(before seenRuns) seenRuns {
	list, err := listSessions(h.host)
	whole := sync.OnceValue(func() []byte {
		return frame("sessions", struct {
			Type string `json:"type"`
			sessionList
		}{"sessions", list})
	})
	after, changes, sameRuns := compare(before, list.Sessions)
	if !sameRuns {
		changes = bytes.Join([][]byte{whole(), changes}, nil)
	}
	changes = append(changes, h.clockIfDue(list.Now)...)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for c := range h.clients {
		switch {
		case err != nil:
			c.fault = err
			h.drop(c)
		case !c.greeted:
			c.greeted = true
			h.offer(c, whole())
		case len(changes) > 0:
			h.offer(c, changes)
		}
	}
	return after
}

// clockIfDue gives the keep-alive. It follows a reading, so that a poller that is stuck falls silent.
func (h *hub) clockIfDue(now int64) []byte {
	if time.Since(h.clockSentAt) < h.keepAliveEvery {
		return nil
	}
	h.clockSentAt = time.Now()
	return frame("clock", struct {
		Type string `json:"type"`
		Now  int64  `json:"now"`
	}{"clock", now})
}

// offer drops a client that has fallen behind: it gets the whole list when it comes back.
func (h *hub) offer(c *client, update []byte) {
	select {
	case c.updates <- update:
	default:
		h.drop(c)
	}
}

func (h *hub) drop(c *client) {
	delete(h.clients, c)
	close(c.updates)
}

// runKey includes the start, because a run that is started again may reuse its id and its numbers.
type runKey struct {
	sessionID, runID string
	startedAt        float64
}

// version tells two views of a run apart. Seq alone does not count a change of todos.
type version struct {
	seq   int
	todos core.TodoCount
}

// seenRuns holds the version that was last sent for each run.
type seenRuns map[runKey]version

// compare gives a run:estimate event for each view that is new or changed.
func compare(before seenRuns, rows []core.SessionRow) (after seenRuns, events []byte, sameRuns bool) {
	after, sameRuns = make(seenRuns, len(before)), true
	for _, row := range rows {
		for _, view := range row.RunEstimates {
			key := runKey{row.SessionID, view.RunID, view.StartedAt}
			sent, known := before[key]
			after[key] = version{view.Seq, view.Todos}
			sameRuns = sameRuns && known
			if !known || sent != after[key] {
				events = append(events, frame("run:estimate", struct {
					Type string `json:"type"`
					core.RunEstimateSignal
				}{"run:estimate", core.RunEstimateSignal{SessionID: row.SessionID, Estimate: view}})...)
			}
		}
	}
	return after, events, sameRuns && len(after) == len(before)
}

// frame writes one server-sent event. JSON has no raw line breaks, so no label can end it early.
func frame(name string, signal any) []byte {
	data, _ := json.Marshal(signal) // text and numbers that came from JSON always encode
	return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, data)
}

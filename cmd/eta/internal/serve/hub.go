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
	// backlog is how many updates a client may fall behind before it is dropped.
	backlog = 16
)

// hub reads the sessions once for all its clients, and only while it has any.
type hub struct {
	host                      Host
	pollEvery, keepAliveEvery time.Duration
	joined                    chan struct{} // wakes the poller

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
	return &hub{host: host, pollEvery: pollEvery, keepAliveEvery: keepAliveEvery, joined: make(chan struct{}, 1), clients: map[*client]struct{}{}}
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

// seenRuns holds the seq that was last sent for each run.
type seenRuns map[runKey]int

// compare gives a run:estimate event for each view that is new or changed.
func compare(before seenRuns, rows []core.SessionRow) (after seenRuns, events []byte, sameRuns bool) {
	after, sameRuns = make(seenRuns, len(before)), true
	for _, row := range rows {
		for _, view := range row.RunEstimates {
			key := runKey{row.SessionID, view.RunID, view.StartedAt}
			seq, known := before[key]
			after[key], sameRuns = view.Seq, sameRuns && known
			if !known || seq != view.Seq {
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

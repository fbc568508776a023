package serve

import (
	"fmt"
	"net/http"
	"time"
)

// stream sends one client its events. A fault ends the stream and, while it lasts, is the answer to each new one.
func (h *hub) stream(w http.ResponseWriter, r *http.Request) {
	c := h.join()
	if c == nil {
		refuse(w, http.StatusTooManyRequests, "limit_exceeded",
			fmt.Sprintf("%d windows are watching, which is the limit; close some", maxClients))
		return
	}
	defer h.leave(c)
	update, open := <-c.updates
	if !open {
		fail(w, c.fault)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for open && r.Method != http.MethodHead && push(w, update) == nil {
		select {
		case update, open = <-c.updates:
		case <-r.Context().Done():
			return
		}
	}
}

func push(w http.ResponseWriter, update []byte) error {
	control := http.NewResponseController(w)
	if err := control.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if _, err := w.Write(update); err != nil {
		return err
	}
	return control.Flush()
}

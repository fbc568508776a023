package serve

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eta/eta/hostabi"
)

// slowHost takes a second over its clock, and counts the reads that follow.
type slowHost struct {
	Host
	reads *int
}

func (h slowHost) Now() (time.Time, error) {
	time.Sleep(time.Second)
	return h.Host.Now()
}

func (h slowHost) Runs(hostabi.RunsQuery) (hostabi.History, error) {
	*h.reads++
	return hostabi.History{}, nil
}

func TestALongCallStopsWhenItsClientLeavesButNotWhenTheServerStops(t *testing.T) {
	host := openHost(t)
	synctest.Test(t, func(t *testing.T) {
		for cause, goesOn := range map[error]bool{context.Canceled: false, errStopping: true} {
			ctx, end := context.WithCancelCause(t.Context())
			end(cause)
			reads := 0
			request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/call", strings.NewReader(`{"op": "history"}`))
			request.Header.Set("Content-Type", "application/json")
			newRoutes(slowHost{host, &reads}, Options{}).ServeHTTP(httptest.NewRecorder(), request)
			if goesOn != (reads > 0) {
				t.Errorf("%v: %d reads", cause, reads)
			}
		}
	})
}

func TestAShortCallIsAnsweredThoughItsClientHasClosedItsSide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, leave := context.WithCancel(t.Context())
		leave()
		if err := clientLeft(ctx)(); err != nil {
			t.Error(err)
		}
	})
}

func TestABacktestReadsNothingOnceItsClientHasLeft(t *testing.T) {
	host := openHost(t)
	synctest.Test(t, func(t *testing.T) {
		gone, leave := context.WithCancel(t.Context())
		leave()
		reads := 0
		_, err := routes{host: slowHost{host, &reads}}.replay(gone, []byte(`{}`), nil)
		if err == nil || reads > 0 {
			t.Errorf("%d reads, error %v", reads, err)
		}
	})
}

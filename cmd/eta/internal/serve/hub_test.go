package serve

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// busyHost has one run, whose view changes at every reading.
type busyHost struct {
	Host
	readings atomic.Int64
}

func (*busyHost) Now() (time.Time, error) { return time.Unix(1, 0), nil }

func (h *busyHost) Sessions(native.SessionFilter) ([]core.SessionRow, error) {
	return []core.SessionRow{{SessionID: "s", RunEstimates: []core.RunEstimateView{{RunID: "s", Seq: int(h.readings.Add(1))}}}}, nil
}

func TestOnePollerRunsOnlyWhileThereAreClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := &busyHost{}
		h := newHub(host)
		readingsIn := func(polls time.Duration) int64 {
			synctest.Wait()
			before := host.readings.Load()
			time.Sleep(polls * pollEvery)
			synctest.Wait()
			return host.readings.Load() - before
		}
		for range 2 {
			clients := []*client{h.join(), h.join(), h.join()}
			if got := readingsIn(4); got != 4 {
				t.Errorf("%d readings in 4 polls for 3 clients", got)
			}
			for _, c := range clients {
				h.leave(c)
			}
			if got := readingsIn(4); got != 0 {
				t.Errorf("%d readings with no clients", got)
			}
		}
	})
}

func TestStuckClientIsDroppedAndHoldsUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub(&busyHost{})
		stuck, keen := h.join(), h.join()
		for range 3 * backlog {
			if _, open := <-keen.updates; !open {
				t.Fatal("the client that kept up was dropped")
			}
		}
		held := 0
		for range stuck.updates {
			held++
		}
		if held != backlog {
			t.Errorf("%d updates were held for the stuck client", held)
		}
		h.leave(keen)
		time.Sleep(2 * pollEvery)
	})
}

type panickingHost struct{ Host }

func (panickingHost) Sessions(native.SessionFilter) ([]core.SessionRow, error) { panic("invented") }

func TestPollerSurvivesAPanic(t *testing.T) {
	start(t, panickingHost{}, Options{}).want(500, "please report it: invented", "GET /api/events", "")
}

// BenchmarkUpdate times one change on its way to every client over loopback, the clients' reading included.
func BenchmarkUpdate(b *testing.B) {
	for _, clients := range []int{1, 16, 64, maxClients} {
		b.Run(fmt.Sprint(clients, "_clients"), func(b *testing.B) {
			h := newHub(&busyHost{})
			h.polling = true // the benchmark is the poller
			server := httptest.NewServer(http.HandlerFunc(h.stream))
			defer server.Close()
			var seen seenRuns
			var streams []*bufio.Reader
			update := func() {
				seen = h.refresh(seen)
				for _, stream := range streams {
					skipEvent(b, stream)
				}
			}
			for range clients {
				updated := make(chan struct{})
				go func() { <-h.joined; update(); close(updated) }()
				response, err := http.Get(server.URL)
				if err != nil {
					b.Fatal(err)
				}
				defer response.Body.Close()
				<-updated
				streams = append(streams, bufio.NewReader(response.Body))
				skipEvent(b, streams[len(streams)-1])
			}
			b.ReportAllocs()
			for b.Loop() {
				update()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*clients), "ns/client")
		})
	}
}

func skipEvent(b *testing.B, stream *bufio.Reader) {
	for line := ""; !strings.HasPrefix(line, "data: "); {
		var err error
		line, err = stream.ReadString('\n')
		if err != nil {
			b.Error(err)
			return
		}
	}
}

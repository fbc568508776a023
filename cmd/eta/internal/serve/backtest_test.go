package serve

import (
	"context"
	"net/http"
	"strings"
	"testing"
)

func TestABacktestStreamsItsProgressAndStopsWithItsPeer(t *testing.T) {
	host := openHost(t)
	s := start(t, host, Options{})
	for _, minutes := range []string{"9", "8", "7", "6"} {
		s.want(http.StatusOK, "recorded", "POST /api/call", strings.Replace(recordARun, "5", minutes, 1), asJSON)
	}
	s.want(http.StatusOK, "event: progress\ndata: {\"done\":2,\"total\":3}\n\nevent: reply\ndata: {\"items\":1,", "POST /api/backtest",
		`{}`, asJSON)
	s.want(http.StatusOK, `"code":"invalid_argument","parts":`, "POST /api/backtest", `{"items": 0}`, asJSON)

	gone, leave := context.WithCancel(t.Context())
	asked := 0
	_, err := routes{host: host}.replay(gone, []byte(`{}`), func(int, int) {
		asked++
		leave()
	})
	if err == nil || asked != 1 {
		t.Errorf("after the peer left: %d questions, error %v", asked, err)
	}
}

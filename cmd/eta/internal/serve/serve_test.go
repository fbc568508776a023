package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const (
	asJSON     = "Content-Type: application/json"
	recordARun = `{"op": "record_run", "args": {"lane": "ci", "duration_minutes": 5, "ok": true}}`
)

func openHost(t *testing.T) *native.Host {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("ETA_HOME", home)
	t.Setenv("HERMES_HOME", "")
	host, err := native.Open(native.Options{Now: time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	return host
}

// site is a server on loopback that lasts as long as its test.
type site struct {
	*testing.T
	url string
}

func start(t *testing.T, host Host, options Options) site {
	t.Helper()
	options.Address = "0"
	server, err := Listen(host, options)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- server.Run(t.Context()) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return site{t, strings.TrimSuffix(server.URL(), "/")}
}

func (s site) open(route, body string, headers ...string) *http.Response {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	s.Cleanup(cancel)
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	return response
}

// want checks a reply's status and that its body holds some text.
func (s site) want(status int, text, route, body string, headers ...string) http.Header {
	s.Helper()
	response := s.open(route, body, headers...)
	defer response.Body.Close()
	got, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || !strings.Contains(string(got), text) {
		s.Errorf("%s %q: got %d %.300s, want %d with %q", route, headers, response.StatusCode, got, status, text)
	}
	return response.Header
}

type signal struct {
	Type string
	sessionList
	core.RunEstimateSignal
}

func (s site) watch() *bufio.Reader { return bufio.NewReader(s.open("GET /api/events", "").Body) }

func (s site) next(stream *bufio.Reader, name string) (got signal) {
	s.Helper()
	event, _ := stream.ReadString('\n')
	data, _ := stream.ReadString('\n')
	_, _ = stream.ReadString('\n')
	if err := json.Unmarshal([]byte(strings.TrimPrefix(data, "data: ")), &got); err != nil || got.Type != name ||
		event != "event: "+name+"\n" {
		s.Fatalf("got %q %q, want %s", event, data, name)
	}
	return got
}

func TestCallAnswersAsRPCDoes(t *testing.T) {
	host := openHost(t)
	s := start(t, host, Options{Version: "1.2.3"})
	s.want(200, `"recorded":true`, "POST /api/call", recordARun, asJSON+"; charset=UTF-8")
	for _, request := range []string{`{"op": "estimate", "args": {"lane": "ci", "remaining_items": 3}}`, `{"op": "guess"}`, `{`, ``} {
		s.want(200, string(core.Call(host, []byte(request)))+"\n", "POST /api/call", request, asJSON)
	}
	s.want(200, `{"demo":false,"version":"1.2.3"}`, "GET /api/info", "")
	s.want(200, `{"now":1799150400000,"sessions":[]}`, "GET /api/sessions", "")
	s.want(405, "takes only POST", "GET /api/call", "")
	s.want(404, `"not_found"`, "GET /api/nothing", "")
}

func TestNamesGoThroughBothRoutes(t *testing.T) {
	const names = `"item":"intro","tags":{"frames":240},"batch":"monday"`
	s := start(t, openHost(t), Options{})
	s.want(200, `"runId":"s"`, "POST /api/live", `{"type":"start","sessionId":"s","lane":"render","at":1799150340000,`+names+`}`, asJSON)
	s.want(200, `"runEstimates":[]`, "POST /api/live", `{"type":"finish","sessionId":"s"}`, asJSON)
	s.want(200, names, "POST /api/call", `{"op":"history","args":{"recent":1}}`, asJSON)
	s.want(400, "tags must be", "POST /api/live", `{"type":"start","sessionId":"s","tags":["a"]}`, asJSON)
}

func TestLiveRefusesBadEvents(t *testing.T) {
	s := start(t, openHost(t), Options{})
	for _, event := range []string{
		``, `null`, `[]`, `{`, `{"type": "start"}`, `{"type": "begin", "sessionId": "s"}`,
		`{"type": "start", "sessionId": "s", "lan": "x"}`,
	} {
		s.want(400, `"code"`, "POST /api/live", event, asJSON)
	}
	s.want(200, `"sessions":[]`, "GET /api/sessions", "")
}

func TestAssetsAreRevalidated(t *testing.T) {
	s := start(t, openHost(t), Options{})
	header := s.want(200, "<title>", "GET /", "")
	if !strings.HasPrefix(header.Get("Content-Type"), "text/html") {
		t.Errorf("the page is served as %q", header.Get("Content-Type"))
	}
	s.want(304, "", "GET /", "", "If-None-Match: "+header.Get("ETag"))
	s.want(200, "<title>", "GET /", "", `If-None-Match: "older"`)
	s.want(404, "nothing", "GET /%2e%2e/serve.go", "")
}

func TestStreamFollowsARun(t *testing.T) {
	const label = "<b>\n\nevent: sessions"
	s := start(t, openHost(t), Options{})
	s.want(200, "recorded", "POST /api/call", recordARun, asJSON)
	first := s.watch()
	if got := s.next(first, "sessions"); len(got.Sessions) != 0 || got.Now == 0 {
		t.Fatalf("before any run: %+v", got)
	}
	s.want(200, `"totalMs"`, "POST /api/live",
		fmt.Sprintf(`{"type": "start", "sessionId": "s", "lane": "ci", "atOnce": true, "label": %q}`, label), asJSON)
	s.next(first, "sessions")
	started := s.next(first, "run:estimate").Estimate
	s.want(200, "waitingSince", "POST /api/live", `{"type": "wait", "sessionId": "s"}`, asJSON)
	paused := s.next(first, "run:estimate")
	if view := paused.Estimate; paused.SessionID != "s" || view.WaitingSince == 0 || view.Seq <= started.Seq ||
		!strings.HasPrefix(view.Label, "<b>") {
		t.Errorf("after the wait: %+v", paused)
	}
	late := s.watch()
	if got := s.next(late, "sessions").Sessions[0].RunEstimates[0]; got != paused.Estimate {
		t.Errorf("a window opened mid-run has %+v, and the first has %+v", got, paused.Estimate)
	}
	s.want(200, `"runEstimates":[]`, "POST /api/live", `{"type": "finish", "sessionId": "s"}`, asJSON)
	for _, stream := range []*bufio.Reader{first, late} {
		if got := s.next(stream, "sessions"); len(got.Sessions) != 0 {
			t.Errorf("after the finish: %+v", got)
		}
	}
}

func TestFaultsReachThePage(t *testing.T) {
	host := openHost(t)
	s := start(t, host, Options{})
	stream := s.watch()
	s.next(stream, "sessions")
	live := filepath.Join(os.Getenv("ETA_HOME"), "live")
	for _, path := range []string{live, host.StorePath()} {
		if err := os.WriteFile(path, []byte(strings.Repeat("something else ", 100)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if rest, err := io.ReadAll(stream); err != nil || len(rest) > 0 {
		t.Errorf("the stream should have ended, but gave %q, %v", rest, err)
	}
	s.want(500, "cannot use the live state", "GET /api/events", "")
	s.want(500, "cannot use the live state", "GET /api/sessions", "")
	s.want(500, "cannot use the live state", "POST /api/live", `{"type": "start", "sessionId": "s"}`, asJSON)
	s.want(200, "host_error", "POST /api/call", `{"op": "history"}`, asJSON)
	s.want(200, "historyError", "GET /api/info", "")
	if err := os.Remove(live); err != nil {
		t.Fatal(err)
	}
	s.next(s.watch(), "sessions")
}

func TestQuietStreamIsKeptAlive(t *testing.T) {
	h := newHub(openHost(t))
	h.keepAliveEvery = time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(h.stream))
	t.Cleanup(server.Close)
	s := site{t, server.URL}
	stream := s.watch()
	s.next(stream, "sessions")
	if got := s.next(stream, "clock"); got.Now != 1799150400000 {
		t.Errorf("the server's time came as %v", got.Now)
	}
}

func TestAChangeOfTodosIsSent(t *testing.T) {
	s := start(t, openHost(t), Options{})
	s.want(200, "runEstimates", "POST /api/live", `{"type": "start", "sessionId": "s"}`, asJSON)
	stream := s.watch()
	s.next(stream, "sessions")
	s.want(200, "runEstimates", "POST /api/live", `{"type": "todo", "sessionId": "s", "done": 1, "total": 4}`, asJSON)
	if got := s.next(stream, "run:estimate").Estimate.Todos; got != (core.TodoCount{Done: 1, Total: 4}) {
		t.Errorf("got %+v", got)
	}
}

func TestLimits(t *testing.T) {
	s := start(t, openHost(t), Options{})
	s.want(413, "16 MiB", "POST /api/call", strings.Repeat(" ", maxBodyBytes+1), asJSON)
	for range maxClients {
		s.next(s.watch(), "sessions")
	}
	s.want(429, "limit_exceeded", "GET /api/events", "")
	s.want(200, "lanes", "POST /api/call", `{"op": "history"}`, asJSON)
}

// heldHost keeps each listing waiting until it is let go.
type heldHost struct {
	Host
	entered, letGo chan struct{}
}

func (h heldHost) Sessions(filter native.SessionFilter) ([]core.SessionRow, error) {
	h.entered <- struct{}{}
	<-h.letGo
	return h.Host.Sessions(filter)
}

func TestCallsPastTheLimitAreRefusedAtOnce(t *testing.T) {
	host := heldHost{openHost(t), make(chan struct{}), make(chan struct{})}
	s, done := start(t, host, Options{}), make(chan http.Header)
	for range maxCalls {
		go func() { done <- s.want(200, "sessions", "GET /api/sessions", "") }()
		<-host.entered
	}
	s.want(429, "limit_exceeded", "POST /api/call", recordARun, asJSON)
	close(host.letGo)
	for range maxCalls {
		<-done
	}
	s.want(200, `"runs_total":1`, "POST /api/call", recordARun, asJSON)
}

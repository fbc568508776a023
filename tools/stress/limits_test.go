//go:build linux

package stress_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"
)

const (
	mib = 1 << 20
	// memoryCap is RLIMIT_DATA in MiB. It counts what is mapped, of which an idle eta has over 64.
	memoryCap = 512
	oneRun    = `{"started_at": 1700000000, "duration_seconds": 60}`
)

// limit is an input just past a limit in the docs. want is the part of the refusal that names the limit.
type limit struct {
	name, want string
	args       []string
	// prepare, unless nil, sets the scene and gives standard input.
	prepare func(home) string
}

func words(text string) []string { return strings.Fields(text) }

// padded repeats a filler between two texts.
func padded(before, filler string, count int, after string) func(home) string {
	return func(home) string { return before + strings.Repeat(filler, count) + after }
}

func requestLimits() []limit {
	rpc := words("rpc")
	return []limit{
		{"request of 128 MiB", "128 MiB", rpc, padded(`{"op": "history"`, " ", 128*mib, "}")},
		{"request 10,000 deep", "10000", rpc, padded(`{"op": "history", "args": `, "[", 10_001, strings.Repeat("]", 10_001)+"}")},
		{
			"500,000 runs", "500000", rpc,
			padded(`{"op": "history", "world": {"now": 1800000000, "runs": [`, oneRun+",", 500_000, oneRun+"]}}"),
		},
		{
			"500,000 runs, six times over", "500000", rpc,
			padded(`{"op": "history", "world": {"now": 1800000000, "runs": [`, `{"started_at":1,"duration_seconds":1},`, 3_000_000,
				oneRun+"]}}"),
		},
		{
			"100,000 running runs", "100000", rpc,
			padded(`{"op": "estimate", "args": {"lane": "a", "running_minutes": [`, "1,", 100_000, "1]}}"),
		},
		{
			"1,000 todos", "limit is 1000 ", rpc,
			padded(`{"op": "live_step", "args": {"event": {"type": "todo", "sessionId": "s", "todos": [`, "{},", 1000, "{}]}}}"),
		},
		{"items", "at most 1000000000", words("a 1000000001"), nil},
		{"queue", "at most 1000000000", words("a 1 1000000001"), nil},
		{"daily cap", "at most 1000000000", words("a 1 --daily-run-cap 1000000001"), nil},
		{"lanes", "at most 100000", words("a 1 --lanes 100001"), nil},
		{"3,660 days", "at most 5270400", words("record a 5270401"), nil},
		{"text of 4,000 bytes", "limit is 4000", []string{"a", "1", "--waiting-on", strings.Repeat("x", 4001)}, nil},
		{"keep_runs", "to 100000000", words("config keep_runs 100000001"), nil},
		{"100,000 tasks", "limit is 100000", words("board"), func(h home) string { h.board(100_001, 1000); return "" }},
		{"token of 1,024 characters", "1024", words("serve --listen 0 --token-file token"), func(h home) string {
			check(os.WriteFile(h.path("token"), []byte(strings.Repeat("x", 1025)), 0o600))
			return ""
		}},
	}
}

func fileLimits() []limit {
	const row = "a,1700000000,60,true\n"
	piped, fullFile := words("import -"), padded(header, row, 256*mib/len(row), "")
	return []limit{
		{"file of 256 MiB", "256 MiB", words("import runs.csv"), func(h home) string {
			check(os.WriteFile(h.path("runs.csv"), []byte(fullFile(h)), 0o600))
			return ""
		}},
		{"pipe of 256 MiB", "256 MiB", piped, fullFile},
		{"line of 1 MiB", "1 MiB", piped, padded(header, "x", mib, row)},
		{"cell of 1 MiB", "1 MiB", piped, padded(header+`"`, "x\n", mib/2+2, `"`+row[1:])},
		{"header in 100 lines", "100 lines", piped, padded("", "title\n", 100, header+row)},
		{"10,000 keys", "10000 keys", piped, func(home) string { return "{" + numbered(`"k%d": 1`, 10_001) + "}" }},
		{"value of 16 MiB", "16 MiB", piped, padded(`{"note": "`, "x", 16*mib+1, `", `+oneRun[1:])},
		{"runs 32 deep", "32 deep", piped, padded("", "[", 32, oneRun+strings.Repeat("]", 32))},
	}
}

func liveLimits() []limit {
	fill := func(session func(run string) string) func(home) string {
		return func(h home) string {
			url, stop := h.serve()
			defer stop()
			for i := range 1000 {
				h.start(url, session(fmt.Sprint(i)), fmt.Sprint(i))
			}
			return ""
		}
	}
	return []limit{
		{"1,000 sessions", "1000 sessions", words("live start"), fill(func(run string) string { return run })},
		{"1,000 runs in a session", "1000 running runs", words("live start --parent 0"), fill(func(string) string { return "0" })},
	}
}

func TestLimitsAreRefusedUnderAMemoryCap(t *testing.T) {
	for _, l := range append(append(requestLimits(), fileLimits()...), liveLimits()...) {
		t.Run(l.name, func(t *testing.T) {
			h, stdin := newHome(t, memoryCap), ""
			if l.prepare != nil {
				stdin = l.prepare(h)
			}
			output, used, err := h.measure(strings.NewReader(stdin), l.args...)
			refused := err != nil && strings.HasPrefix(output, "eta: ") || strings.HasPrefix(output, `{"error"`)
			if !refused || !strings.Contains(output, l.want) {
				t.Errorf("got %v and %.300q, want a refusal with %q", err, output, l.want)
			}
			if used.mebibytes() > memoryCap {
				t.Errorf("used %.0f MiB under a cap of %d", used.mebibytes(), memoryCap)
			}
			logUsage(t, used)
		})
	}
}

func logUsage(t *testing.T, used usage) {
	t.Helper()
	t.Logf("%.0f ms of CPU, %.0f MiB", used.milliseconds(), used.mebibytes())
}

// Otherwise the tests would prove little on a kernel that ignores the cap. A process's last mapping can pass
// it, so this asks for far more than the cap.
func TestTheCapBinds(t *testing.T) {
	h := newHome(t, 128)
	const header, row = "lane,started_at,duration_seconds\n", "a,1700000000,60\n"
	ask := func(runs int) error {
		_, _, err := h.measure(strings.NewReader(header+strings.Repeat(row, runs)), "a", "3", "--runs", "-")
		return err
	}
	if err := ask(10); err != nil {
		t.Fatal(err)
	}
	if ask(490_000) == nil {
		t.Error("490,000 runs were held under a cap of 128 MiB")
	}
}

// A hook never complains, so its limit shows only in the event being dropped.
func TestHookDropsAnEventOver256MiB(t *testing.T) {
	h := newHome(t, memoryCap)
	event := padded(`{"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "`, "x", 256*mib, `"}`)(h)
	output, used, err := h.measure(strings.NewReader(event), "hook", "claude-code")
	if running := h.eta("", "watch", "--json"); err != nil || output != "" || running != "[]" {
		t.Errorf("got %v and %.300q, with %s running", err, output, running)
	}
	logUsage(t, used)
}

func TestModelReplyOver1MiBIsRefused(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, mib+1)) }))
	defer model.Close()
	h := newHome(t, memoryCap)
	h.eta("", "config", "model_url", model.URL)
	h.eta("", "config", "runEstimates", "on")
	url, stop := h.serve()
	h.start(url, "s", "s")
	for deadline := time.Now().Add(time.Minute); !strings.Contains(h.eta("", "watch"), "1 MiB"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(h.eta("", "watch"))
		}
	}
	stop()
}

func TestServerLimitsAreRefusedUnderAMemoryCap(t *testing.T) {
	h := newHome(t, memoryCap)
	url, stop := h.serve()
	want := func(reply, status, limit string) {
		t.Helper()
		if !strings.HasPrefix(reply, status) || !strings.Contains(reply, limit) {
			t.Errorf("got %.300q, want %s with %q", reply, status, limit)
		}
	}
	for range 256 {
		h.watch(url)
	}
	want(replyOf(client.Get(url+"api/events")), "429", "256 windows")

	// Every call that the server takes at once has a body just past the limit, and all are held there together.
	body, address := make([]byte, 16*mib), strings.Trim(strings.TrimPrefix(url, "http:"), "/")
	var calls []net.Conn
	for range 16 {
		call := must(net.Dial("tcp", address))
		defer call.Close()
		must(fmt.Fprintf(call, "POST /api/call HTTP/1.1\r\nHost: %s\r\n"+
			"Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n",
			address, len(body)+1))
		must(call.Write(body))
		calls = append(calls, call)
	}
	want(post(url+"api/call", "{}"), "429", "16 calls")
	for _, call := range calls {
		must(fmt.Fprint(call, " \r\n0\r\n\r\n"))
	}
	for _, call := range calls {
		want(replyOf(http.ReadResponse(bufio.NewReader(call), nil)), "413", "16 MiB")
	}
	want(post(url+"api/call", `{"op": "history"}`), "200", "lanes")
	logUsage(t, stop())
}

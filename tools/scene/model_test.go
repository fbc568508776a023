//go:build linux

package scene

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// scripts are what the model does, by name. After a prompt with "play NAME", each reply is that script's next step.
type scripts map[string][]step

// step is one reply of the model: tool calls, an HTTP error, or else a closing answer.
type step struct {
	seconds float64 // how long the reply takes
	tools   []tool
	status  int
	times   int // if set, the error comes only so many times, and then the step succeeds
	headers map[string]string
}

type tool struct {
	name      string
	input     object
	namespace string // only in the Responses API
}

func call(seconds float64, tools ...tool) step { return step{seconds: seconds, tools: tools} }
func answer(seconds float64) step              { return step{seconds: seconds} }

// model serves scripts through Anthropic's Messages API and OpenAI's Responses API.
type model struct {
	scripts scripts

	mutex    sync.Mutex
	failures map[*step]int
}

// conversation is what the two APIs' requests have in common.
type conversation struct {
	Model    string
	Stream   bool
	Tools    []json.RawMessage
	Messages []entry // Messages
	Input    []entry // Responses
}

type entry struct {
	Role    string
	CallID  string `json:"call_id"`
	Content json.RawMessage
	Output  any
}

// text leaves out tool results, which may quote a subagent's prompt.
func (e entry) text() string {
	var whole string
	if json.Unmarshal(e.Content, &whole) == nil {
		return whole
	}
	var blocks []struct{ Text string }
	_ = json.Unmarshal(e.Content, &blocks) // some entries have no content
	for _, block := range blocks {
		whole += block.Text + "\n"
	}
	return whole
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked conversation
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	if err := json.Unmarshal(body, &asked); err != nil {
		http.NotFound(w, r)
		return
	}
	switch r.URL.Path {
	case "/v1/messages/count_tokens":
		sendJSON(w, http.StatusOK, object{"input_tokens": 1})
	case "/v1/messages":
		m.perform(w, r, m.nextMessage(asked), func(next step) { sendMessage(w, asked, next) })
	case "/v1/responses":
		m.perform(w, r, m.nextResponse(asked), func(next step) { sendResponse(w, asked, next) })
	default:
		http.NotFound(w, r)
	}
}

// scriptIn finds the last script that a prompt names.
func (m *model) scriptIn(prompt string) (script []step) {
	for _, match := range regexp.MustCompile(`play ([\w-]+)`).FindAllStringSubmatch(prompt, -1) {
		if named, found := m.scripts[match[1]]; found {
			script = named
		}
	}
	return script
}

// stepAfter gives a script's next step. Past its end, the model answers in a second.
func stepAfter(script []step, replies int) *step {
	if replies < len(script) {
		return &script[replies]
	}
	return &step{seconds: 1}
}

func (m *model) perform(w http.ResponseWriter, r *http.Request, next *step, send func(step)) {
	failing := m.fails(next)
	if !failing || next.times == 0 {
		select {
		case <-time.After(duration(next.seconds)):
		case <-r.Context().Done():
			return
		}
	}
	if failing || next.status == 0 {
		for name, value := range next.headers {
			w.Header().Set(name, value)
		}
	}
	if !failing {
		send(*next)
		return
	}
	kind := "api_error"
	if next.status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	}
	sendJSON(w, next.status, object{"type": "error", "error": object{"type": kind, "message": "The script fails here."}})
}

func (m *model) fails(next *step) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.failures[next]++
	return next.status != 0 && (next.times == 0 || m.failures[next] <= next.times)
}

func sendJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

// sendEvent writes one server-sent event.
func sendEvent(w http.ResponseWriter, kind string, fields object) {
	w.Header().Set("Content-Type", "text/event-stream")
	fields["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(fields))
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }

//go:build linux

package stress_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

var client = http.Client{Timeout: 2 * time.Minute}

// replyOf gives the status and the body.
func replyOf(response *http.Response, err error) string {
	check(err)
	defer response.Body.Close()
	return fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body)))
}

func post(url, body string) string {
	return replyOf(client.Post(url, "application/json", strings.NewReader(body)))
}

// start starts a run, which is a subagent unless it is named as its session is.
func (h home) start(url, session, run string) {
	parent := session
	if run == session {
		parent = ""
	}
	event := fmt.Sprintf(`{"type": "start", "sessionId": %q, "runId": %q, "parentId": %q, "lane": "l0", "atOnce": true}`,
		session, run, parent)
	if reply := post(url+"api/live", event); !strings.HasPrefix(reply, "200") {
		h.Fatal(reply)
	}
}

// watch opens an event stream, as a dashboard does.
func (h home) watch(url string) *bufio.Reader {
	response := must(client.Get(url + "api/events"))
	h.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		h.Fatal(replyOf(response, nil))
	}
	return bufio.NewReader(response.Body)
}

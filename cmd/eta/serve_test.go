//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestServeDemoUntilInterrupted(t *testing.T) {
	const token = "invented-token-for-tests"
	home, tokenFile := t.TempDir(), filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(tokenFile, []byte("\ufeff"+token+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var errOut strings.Builder
	command := exec.CommandContext(ctx, "eta", "serve", "--demo", "--listen", "0", "--json", "--token-file", tokenFile)
	command.Env = append(os.Environ(), "HOME="+home, "ETA_HOME="+home, "TMPDIR="+home, "ETA_TOKEN=the-file-comes-before-this")
	command.Stderr = &errOut
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	var announced struct{ URL string }
	if err := json.NewDecoder(out).Decode(&announced); err != nil {
		t.Fatal(err)
	}
	open := func(method, path, body string) *bufio.Reader {
		request, _ := http.NewRequestWithContext(ctx, method, announced.URL+path, strings.NewReader(body))
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %v, %v", path, response, err)
		}
		t.Cleanup(func() { response.Body.Close() })
		return bufio.NewReader(response.Body)
	}
	open("POST", "api/call", `{"op": "record_run", "args": {"lane": "mine", "duration_minutes": 1, "ok": true}}`)
	open("POST", "api/live", `{"type": "start", "sessionId": "mine"}`)
	stream := open("GET", "api/events", "")
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if events, err := io.ReadAll(stream); err != nil || !strings.Contains(string(events), `"sessionId":"mine"`) {
		t.Errorf("the stream gave %q, %v", events, err)
	}
	if err := command.Wait(); err != nil || errOut.Len() > 0 {
		t.Errorf("exit: %v, with %q", err, errOut.String())
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("the demo wrote %v", left)
	}
}

//go:build linux

package scene

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// recordSessionFile keeps the changes to Claude Code's session file for the replay, until the scene ends.
func (s *stage) recordSessionFile() {
	stop := make(chan struct{})
	done := make(chan []Moment)
	go func() {
		var changes []Moment
		for {
			change, found := s.sessionFile()
			if found && (len(changes) == 0 || change.Time.After(changes[len(changes)-1].Time)) {
				changes = append(changes, change)
			}
			select {
			case <-stop:
				done <- changes
				return
			case <-time.After(pollEvery / 2):
			}
		}
	}()
	s.Cleanup(func() {
		close(stop)
		s.moments = append(s.moments, <-done...)
	})
}

func (s *stage) sessionFile() (change Moment, found bool) {
	paths, _ := filepath.Glob(s.home + "/.claude/sessions/*.json")
	if len(paths) == 0 {
		return change, false
	}
	var file struct {
		SessionID string `json:"sessionId"`
		Status    string `json:"status"`
		Since     int64  `json:"statusUpdatedAt"`
	}
	content, _ := os.ReadFile(paths[0]) // a missing file fails to parse
	if json.Unmarshal(content, &file) != nil || file.Status == "" {
		return change, false
	}
	path := s.home + "/.claude/sessions/1.json"
	return Moment{Time: time.UnixMilli(file.Since), File: path, Content: json.RawMessage(encode(file))}, true
}

// recordStatusLine keeps the latest input of the status line, if there is one, for the replay.
func (s *stage) recordStatusLine() {
	var status struct {
		SessionID string              `json:"session_id"`
		PromptID  string              `json:"prompt_id,omitempty"`
		Model     struct{ ID string } `json:"model"`
	}
	input, _ := os.ReadFile(s.root + "/status") // a missing file fails to parse
	if json.Unmarshal(input, &status) == nil {
		s.moments = append(s.moments, Moment{Time: time.Now(), StatusLine: json.RawMessage(encode(status))})
	}
}

// withoutBulk drops the long fields of Claude Code's hooks that eta does not read.
func withoutBulk(input json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(input, &fields) != nil {
		return input
	}
	for _, name := range []string{
		"transcript_path", "agent_transcript_path", "tool_calls", "permission_suggestions", "context_window", "effort",
	} {
		delete(fields, name)
	}
	return json.RawMessage(encode(fields))
}

package claude

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// Limits on the search for a session's file, which a hook waits for.
const (
	maxSessionFiles    = 64
	maxSessionFileSize = 64 << 10
)

// sessionFile is Claude Code's own record of what a session is doing. Its format is undocumented, so eta
// must also work without it: the zero value means that nothing is known.
type sessionFile struct {
	SessionID string  `json:"sessionId"`
	Status    string  `json:"status"`
	Since     float64 `json:"statusUpdatedAt"`
}

// busy is also true while only a subagent works.
func (f sessionFile) busy() bool { return f.Status == "busy" }

// asking is true while a dialog is open.
func (f sessionFile) asking() bool { return f.Status == "waiting" }

// idle is also true while only a background shell runs.
func (f sessionFile) idle() bool { return f.Status == "idle" || f.Status == "shell" }

// claudeProcess is the id of the Claude Code that runs this command, or zero.
func claudeProcess() int {
	id, _ := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	return id
}

// readSessionFile takes the newest of a session's files, as a killed process leaves its own behind.
func readSessionFile(sessionID string) (newest sessionFile) {
	for _, path := range sessionFilePaths() {
		file := decodeSessionFile(path)
		if file.SessionID == sessionID && file.Since > newest.Since {
			newest = file
		}
	}
	return newest
}

func sessionFilePaths() (paths []string) {
	config, err := configFolder()
	if err != nil {
		return nil
	}
	folder := filepath.Join(config, "sessions")
	if id := claudeProcess(); id > 0 {
		return []string{filepath.Join(folder, strconv.Itoa(id)+".json")}
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" && len(paths) < maxSessionFiles {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func decodeSessionFile(path string) (content sessionFile) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return sessionFile{}
	}
	file, err := os.Open(path)
	if err != nil {
		return sessionFile{}
	}
	defer func() { _ = file.Close() }()
	if json.NewDecoder(io.LimitReader(file, maxSessionFileSize)).Decode(&content) != nil {
		return sessionFile{}
	}
	return content
}

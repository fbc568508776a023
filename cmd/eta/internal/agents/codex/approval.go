package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

const (
	// shellTool is the hooks' name for every way of running a command.
	shellTool  = "Bash"
	waitPrefix = "tool-"
)

// waitID pairs a permission request, which has no call id, with its tool's end.
func waitID(tool, command string) string {
	return fmt.Sprintf("%s%.8x", waitPrefix, sha256.Sum256([]byte(tool+"\x00"+command)))
}

// isOwnWait is false of a wait that the tracker began, for a run whose subagents are all waiting.
func isOwnWait(id string) bool { return strings.HasPrefix(id, waitPrefix) }

func readCalls(path string, tailSize int64) []tailLine {
	return readTail(path, tailSize, `_call"`, `_call_output"`, `"CommandExecution"`)
}

// answeredAt finds when a person answered the wait that began at from. Codex does not say, but it does say
// how long a command had run when it ended, or when the model stopped waiting for it.
func answeredAt(lines []tailLine, id string, from float64) (at float64, found bool) {
	asked := "" // the id of the call that asked, when it can be told
	for _, line := range lines {
		payload := line.Payload
		switch {
		case line.calls(id):
			asked = payload.CallID
		case line.at() < from:
		case payload.Item.Type == "CommandExecution" && len(payload.Item.Command) > 0:
			command := payload.Item.Command[len(payload.Item.Command)-1]
			began := line.at() - payload.Item.Duration.Secs*1e3 - payload.Item.Duration.Nanos/1e6
			// One that began before the question is an earlier run of the same command.
			if waitID(shellTool, command) == id && began >= from {
				return began, true
			}
		case !strings.HasSuffix(payload.Type, "_call_output"):
		case asked == "":
			return line.at(), true
		case asked == payload.CallID:
			return max(from, line.at()-wallTimeMs(payload.Output)), true
		}
	}
	return 0, false
}

// calls reports whether the line asks for the command that has a wait id.
func (l tailLine) calls(id string) bool {
	var arguments struct{ Cmd string }
	return l.Payload.Type == "function_call" && json.Unmarshal([]byte(l.Payload.Arguments), &arguments) == nil &&
		waitID(shellTool, arguments.Cmd) == id
}

// wallTimeMs reads the header that Codex puts above a command's output. It is zero when there is none.
func wallTimeMs(output string) float64 {
	header, _, _ := strings.Cut(output, "\nOutput:")
	_, rest, _ := strings.Cut(header, "\nWall time: ")
	number, _, _ := strings.Cut(rest, " seconds")
	seconds, err := strconv.ParseFloat(number, 64)
	if err != nil || !(seconds > 0) {
		return 0
	}
	return seconds * 1e3
}

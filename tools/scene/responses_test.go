//go:build linux

package scene

import (
	"encoding/json"
	"net/http"
	"strings"
)

// nextResponse picks the step that answers a request to the Responses API.
// A reply comes back as several items there, so each is counted by the id of its first.
func (m *model) nextResponse(asked conversation) *step {
	var script []step
	replies := map[string]bool{}
	for _, item := range asked.Input {
		named := m.scriptIn(item.text())
		switch {
		case item.Role == "user" && named != nil:
			script = named
			clear(replies)
		case item.Role == "assistant":
			replies[newID("answer")] = true
		case strings.HasPrefix(item.CallID, "first_"):
			replies[item.CallID] = true
		}
	}
	if len(asked.Tools) == 0 { // a request for a title
		return &step{}
	}
	return stepAfter(script, len(replies))
}

// latestAgent stands in a tool's input for the id of the subagent that was spawned last.
const latestAgent = "LATEST-AGENT"

func latestAgentIn(asked conversation) string {
	var spawned struct {
		AgentID string `json:"agent_id"`
	}
	for _, item := range asked.Input {
		if output, isText := item.Output.(string); isText {
			_ = json.Unmarshal([]byte(output), &spawned) // only spawn_agent's output fits
		}
	}
	return spawned.AgentID
}

func sendResponse(w http.ResponseWriter, asked conversation, next step) {
	var items []object
	prefix := "first"
	for _, used := range next.tools {
		arguments := strings.ReplaceAll(encode(used.input), latestAgent, latestAgentIn(asked))
		item := object{"type": "function_call", "call_id": newID(prefix), "name": used.name, "arguments": arguments}
		if used.namespace != "" {
			item["namespace"] = used.namespace
		}
		items = append(items, item)
		prefix = "call"
	}
	if len(items) == 0 {
		content := []object{{"type": "output_text", "text": "Finished."}}
		items = append(items, object{"type": "message", "id": newID("msg"), "role": "assistant", "content": content})
	}
	response := object{"id": newID("resp")}
	sendEvent(w, "response.created", object{"response": response})
	for _, item := range items {
		sendEvent(w, "response.output_item.done", object{"item": item})
	}
	response["usage"] = object{"input_tokens": 500, "output_tokens": 5, "total_tokens": 505}
	sendEvent(w, "response.completed", object{"response": response})
}

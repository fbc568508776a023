//go:build linux

package scene

import (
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

func sendResponse(w http.ResponseWriter, next step) {
	var items []object
	prefix := "first"
	for _, used := range next.tools {
		item := object{"type": "function_call", "call_id": newID(prefix), "name": used.name, "arguments": encode(used.input)}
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

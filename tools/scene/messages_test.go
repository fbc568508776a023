//go:build linux

package scene

import (
	"net/http"
	"strings"
)

// nextMessage picks the step that answers a request to the Messages API.
func (m *model) nextMessage(asked conversation) *step {
	var script []step
	replies := 0
	unanswered := ""
	for _, message := range asked.Messages {
		if message.Role == "assistant" {
			replies++
			unanswered = ""
			continue
		}
		unanswered += message.text()
		if named := m.scriptIn(message.text()); named != nil {
			script = named
			replies = 0
		}
	}
	// Claude Code also asks for titles and for prompts to suggest, which are no part of a turn.
	if len(asked.Tools) == 0 || strings.Contains(unanswered, "SUGGESTION MODE") {
		return &step{}
	}
	return stepAfter(script, replies)
}

func sendMessage(w http.ResponseWriter, asked conversation, next step) {
	blocks := []object{{"type": "text", "text": "Finished."}}
	reason := "end_turn"
	if len(next.tools) > 0 {
		blocks = nil
		reason = "tool_use"
	}
	for _, used := range next.tools {
		blocks = append(blocks, object{"type": "tool_use", "id": newID("toolu"), "name": used.name, "input": used.input})
	}
	usage := object{"input_tokens": 500, "output_tokens": 5}
	message := object{"type": "message", "id": newID("msg"), "role": "assistant", "model": asked.Model, "usage": usage}
	if !asked.Stream {
		message["content"] = blocks
		message["stop_reason"] = reason
		sendJSON(w, http.StatusOK, message)
		return
	}
	message["content"] = []object{}
	sendEvent(w, "message_start", object{"message": message})
	for index, block := range blocks {
		streamBlock(w, index, block)
	}
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}

// streamBlock sends a block empty, and then all of its content as one delta.
func streamBlock(w http.ResponseWriter, index int, block object) {
	var delta object
	if block["type"] == "text" {
		delta = object{"type": "text_delta", "text": block["text"]}
		block["text"] = ""
	} else {
		delta = object{"type": "input_json_delta", "partial_json": encode(block["input"])}
		block["input"] = object{}
	}
	sendEvent(w, "content_block_start", object{"index": index, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": index, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": index})
}

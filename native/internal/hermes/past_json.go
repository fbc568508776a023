package hermes

import (
	"encoding/json"
)

// These types have no field for a goal or a summary, so neither can reach a run.

// child is how one task ended.
type child struct {
	Task    int     `json:"task_index"`
	Status  string  `json:"status"`
	Seconds float64 `json:"duration_seconds"`
}

func childrenInMessage(data []byte) []child {
	reply := lenient[struct {
		Status  string  `json:"status"`
		Results []child `json:"results"`
		Inline  []child `json:"inline_results"`
	}](data)
	if reply.Status == "dispatched" {
		return reply.Inline
	}
	return reply.Results
}

func childrenInBackground(data []byte, abandoned bool) []child {
	reply := lenient[struct {
		child
		Results []child `json:"results"`
	}](data)
	if reply.Results == nil && !abandoned {
		return []child{reply.child}
	}
	return reply.Results
}

// lenient leaves empty what is not JSON or has another type: one odd message must not end the reading.
func lenient[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

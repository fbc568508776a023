package hermes

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

// These types have no field for a goal or a summary, so neither can reach a run.

// roleName keeps a model's prose out of lane names.
var roleName = regexp.MustCompile(`^[\w-]{1,32}$`)

// delegation is what a parent asked for.
type delegation struct {
	Role  string           `json:"role"`
	Tasks embedded[[]task] `json:"tasks"`
}

type task struct {
	Role string `json:"role"`
}

// child is how one task ended.
type child struct {
	Task    int     `json:"task_index"`
	Status  string  `json:"status"`
	Seconds float64 `json:"duration_seconds"`
}

// roleOf gives "" for the default role.
func (d delegation) roleOf(c child) string {
	role := d.Role
	if tasks := d.Tasks.value; c.Task >= 0 && c.Task < len(tasks) {
		role = cmp.Or(tasks[c.Task].Role, role)
	}
	return roleName.FindString(strings.ToLower(strings.TrimSpace(role)))
}

// addCalls notes an assistant message's delegations by their calls' IDs.
func addCalls(calls map[string]delegation, data []byte) {
	type call struct {
		ID       string `json:"id"`
		Function struct {
			Name      string               `json:"name"`
			Arguments embedded[delegation] `json:"arguments"`
		} `json:"function"`
	}
	for _, c := range lenient[[]call](data) {
		if c.Function.Name == "delegate_task" {
			calls[c.ID] = c.Function.Arguments.value
		}
	}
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

func childrenInBackground(data []byte) []child {
	reply := lenient[struct {
		child
		Results []child `json:"results"`
	}](data)
	if reply.Results == nil {
		return []child{reply.child}
	}
	return reply.Results
}

// lenient leaves empty what is not JSON or has another type: one odd message must not end the reading.
func lenient[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// embedded is a value that may be written as itself or as a string of JSON.
type embedded[T any] struct{ value T }

func (e *embedded[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte(lenient[string](data))
	}
	e.value = lenient[T](data)
	return nil
}

package live

import (
	"cmp"
	"slices"
)

// How many tool names the model is shown, and how many calls for subagents may await their start.
const recentTools, pendingDelegations = 5, 32

func (t *Tracking) noteTodos(event Event, keepText bool) {
	before, done, total := slices.Clone(t.Todos), event.Done, event.Total
	if event.Todo != nil {
		t.putTodo(*event.Todo)
	} else {
		t.Todos = slices.Clone(event.Todos)
	}
	t.Todos = slices.DeleteFunc(t.Todos, func(todo Todo) bool { return todo.Status == "deleted" })
	if len(t.Todos) > 0 {
		done, total = 0, len(t.Todos)
	}
	for i, todo := range t.Todos {
		t.Todos[i] = Todo{ID: cut(todo.ID, maxLabel), Status: cut(todo.Status, maxLabel)}
		if keepText {
			t.Todos[i].Text = cut(todo.Text, maxLabel)
		}
		if todo.Status == "completed" {
			done++
		}
	}
	t.TodoChanged = t.TodoChanged || done != t.TodoDone || total != t.TodoTotal || !slices.Equal(before, t.Todos)
	t.TodoDone, t.TodoTotal = done, total
}

func (t *Tracking) putTodo(todo Todo) {
	if at := slices.IndexFunc(t.Todos, func(old Todo) bool { return old.ID == todo.ID }); at >= 0 {
		t.Todos[at] = Todo{todo.ID, cmp.Or(todo.Text, t.Todos[at].Text), cmp.Or(todo.Status, t.Todos[at].Status)}
	} else if len(t.Todos) < maxTodos {
		t.Todos = append(t.Todos, todo)
	}
}

// noteTool takes a tool event with no name to be a bare sign of life.
func (t *Tracking) noteTool(event Event) {
	if event.Tool != "" {
		t.ToolCalls++
		t.RecentTools = keepLast(t.RecentTools, cut(event.Tool, maxLabel), recentTools)
	}
	if event.AgentType != "" {
		t.Delegations = keepLast(t.Delegations, Delegation{event.AgentType, event.CallID, cut(event.Task, maxTask)}, pendingDelegations)
	}
}

// forgetModel drops all that is kept only for the model.
func (r *Run) forgetModel() {
	t := &r.Tracking
	t.Task, t.Asking, r.EstimateFailure = "", false, nil
	for i := range t.Todos {
		t.Todos[i].Text = ""
	}
	for i := range t.Delegations {
		t.Delegations[i].Task = ""
	}
}

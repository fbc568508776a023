// Package agents holds what AI agent hosts share: their one shape, and the tools offered to a model.
package agents

import (
	"slices"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/schema"
)

// Tool is an op as a model is offered it.
type Tool struct {
	Name        string `json:"name"`
	Op          string `json:"op"`
	Description string `json:"description"`
	Parameters  Schema `json:"parameters"`

	// The Hermes plugin has no use for these.
	Title    string `json:"-"`
	ReadOnly bool   `json:"-"`
	Reply    Schema `json:"-"`
}

const reads, writes = true, false

// Tools lists the tools that every agent host offers. Hermes's Tool Search lists only a description's first
// sentence, cut to 60 characters.
func Tools() []Tool {
	return []Tool{
		tool("estimate", "Estimate a finish time", reads, "Forecast when work will be done, or how long it will take. "+
			"Use this instead of guessing whenever you are asked either. "+
			"It gives a likely and a worst-case finish from real run history. "+
			"Name the work with kanban_assignee, with cron_job, or with lane and remaining_items "+
			"(eta_history lists the lanes). Pass only figures that you know. "+
			"When you know which tests, jobs or tasks are left, list them in items, or name their batch. "+
			"Tell the user the reply's answer, with both ends of the range, and its biggest_risk if one stands out. "+
			"When status is unbounded or no_data, give the reason and offer no time of your own. "+
			"The reply's needs lists arguments of which any one would give a time, "+
			"and note_arguments the argument that acts on each note."),
		tool("record_run", "Record a finished run", writes, "Record how long a finished run took, for later forecasts. "+
			"Use it for one run that has just ended, such as a build or a script. "+
			"Give its measured length, and record failures too. "+
			"When the lane holds different pieces of work, say which it was in item. "+
			"Do not record Hermes delegations, kanban attempts or cron runs: they are counted already."),
		tool("history", "List run history", reads, "List the kinds of work on record and how long they take. "+
			"Each is a lane, with its run counts, success rate, typical and slow run length "+
			"and current failure streak. Use it to find a lane's name or to see how a kind of work has been going. "+
			"Quote the figures under forecast. With a lane, trend says whether it has become slower or less reliable."),
	}
}

func tool(opName, title string, readOnly bool, description string) Tool {
	ops := core.Ops()
	op := ops[slices.IndexFunc(ops, func(op core.Op) bool { return op.Name == opName })]
	return Tool{
		Name: "eta_" + op.Name, Op: op.Name, Title: title, Description: description, ReadOnly: readOnly,
		Parameters: schemaOf(schema.Of(op.Args), ofArguments), Reply: schemaOf(schema.Of(op.Reply), ofReply),
	}
}

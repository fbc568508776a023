// Package agents speaks the formats of AI agent hosts: the tools offered to a model and the events of hooks.
package agents

import (
	"slices"

	"github.com/eta/eta/core"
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

// Schema is the part of JSON Schema that arguments and replies need.
type Schema struct {
	// Type is one name, or a list of a name and "null".
	Type                 any               `json:"type"`
	Description          string            `json:"description,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Minimum              *float64          `json:"minimum,omitempty"`
	ExclusiveMinimum     *float64          `json:"exclusiveMinimum,omitempty"`
	Maximum              *float64          `json:"maximum,omitempty"`
	Items                *Schema           `json:"items,omitempty"`
	Properties           map[string]Schema `json:"properties,omitempty"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *Schema           `json:"additionalProperties,omitempty"`
}

const reads, writes = true, false

// Tools lists the tools that every agent host offers.
func Tools() []Tool {
	return []Tool{
		tool("estimate", "Estimate a finish time", reads, "Use this instead of guessing whenever you are asked when something will be done or how long it will take. "+
			"It forecasts a likely and a worst-case finish from real run history. "+
			"Name the work with kanban_assignee, with cron_job, or with lane and remaining_items "+
			"(delegated tasks are in the lane subagent:leaf). Pass only figures that you know. "+
			"Tell the user the reply's answer, with both ends of the range, and its biggest_risk. "+
			"When status is unbounded or no_data, give the reason and offer no time of your own."),
		tool("record_run", "Record a finished run", writes, "Record one run that has just finished, such as a build or a script, so that later estimates for its lane rest on it. "+
			"Give its measured length, and record failures too. "+
			"Do not record Hermes delegations, kanban attempts or cron runs: they are counted already."),
		tool("history", "List run history", reads, "List the lanes that have recorded runs, each with its run counts, success rate, typical and slow run length "+
			"and current failure streak. Use it to find a lane's name or to see how a kind of work has been going."),
	}
}

func tool(opName, title string, readOnly bool, description string) Tool {
	ops := core.Ops()
	op := ops[slices.IndexFunc(ops, func(op core.Op) bool { return op.Name == opName })]
	parameters := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, argument := range op.Arguments() {
		parameters.Properties[argument.Name] = schemaOf(argument)
		if argument.Required {
			parameters.Required = append(parameters.Required, argument.Name)
		}
	}
	return Tool{
		Name: "eta_" + op.Name, Op: op.Name, Description: description, Parameters: parameters,
		Title: title, ReadOnly: readOnly, Reply: replySchema(op.Reply),
	}
}

func schemaOf(argument core.Argument) Schema {
	schema := Schema{Type: argument.Type, Enum: argument.Enum, Minimum: argument.Min, ExclusiveMinimum: argument.Above, Maximum: argument.Max}
	if argument.List {
		// The core takes a lone value too, but some model providers refuse a schema with two types.
		schema = Schema{Type: "array", Items: new(schema)}
	}
	schema.Description = argument.Doc
	return schema
}

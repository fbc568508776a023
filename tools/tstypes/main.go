// Command tstypes prints the TypeScript types of the core's ops and the host ABI.
//
//	go run ./tools/tstypes > js/src/types.ts
package main

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

func main() { fmt.Print(generate()) }

// publicNames gives a Go type the name that package core exports it by, or one that does not collide.
var publicNames = map[string]string{
	"wording.Board": "BoardReply", "wording.History": "HistoryReply", "wording.Receipt": "RecordRunReply",
	"backtest.Report": "BacktestReply", "backtest.Score": "BacktestScore", "backtest.Point": "CalibrationPoint",
	"live.Args": "LiveStepArgs", "live.Reply": "LiveStepReply", "live.State": "LiveState", "live.Event": "LiveEvent",
	"live.Effect": "LiveEffect", "live.Run": "LiveRun", "live.Ask": "ModelAsk", "live.View": "RunEstimateView",
	"live.Signal": "RunEstimateSignal", "live.Row": "SessionRow", "live.Estimate": "RunEstimate", "live.Failure": "EstimateFailure",
	"hostabi.Import": "HistoryImport", "runfile.Result": "RunFile", "request.Error": "ErrorReply",
	"request.Part": "MessagePart",
}

const header = `// Generated from the Go types by tools/tstypes. Do not edit.

export const ABI_VERSION = %d;

/** Unix seconds. A request may also give RFC 3339 text. */
export type Instant = number | string;

/** What was known of a run before it started. Text is a category and a number is a size. */
export type Tags = Record<string, string | number | boolean>;

/** A run as a request may give it: with no outcome it succeeded. */
export type RunInput = Omit<Run, "success" | "started_at"> & { started_at: Instant; success?: boolean };
`

type generator struct{ declared map[string]string }

func generate() string {
	g := generator{map[string]string{}}
	var out strings.Builder
	fmt.Fprintf(&out, header+"\nexport interface Ops {\n", hostabi.Version)
	for _, op := range core.Ops() {
		fmt.Fprintf(&out, "  /** %s */\n  %s: { args: %s; reply: %s };\n", op.Doc, op.Name, g.name(op.Args), g.name(op.Reply))
	}
	out.WriteString("}\n")
	for _, value := range []any{
		core.Context{}, core.Error{}, core.SessionRow{},
		hostabi.Zone{}, hostabi.RunsQuery{}, hostabi.History{}, hostabi.KanbanQuery{}, hostabi.CronQuery{},
	} {
		g.name(reflect.TypeOf(value))
	}
	for _, name := range slices.Sorted(maps.Keys(g.declared)) {
		out.WriteString("\n" + g.declared[name])
	}
	return out.String()
}

func (g generator) name(t reflect.Type) string { return g.typeOf(schema.Of(t)) }

func (g generator) typeOf(value schema.Field) string {
	switch value.Kind {
	case schema.List:
		return listOf(g.typeOf(value.Element()))
	case schema.Map:
		return "Record<string, " + g.typeOf(value.Element()) + ">"
	case schema.Object:
		return g.declare(value)
	case schema.Tags:
		return "Tags"
	case schema.Instant:
		return "Instant"
	case schema.Integer:
		return "number"
	}
	if value.Enum != nil {
		return `"` + strings.Join(value.Enum, `" | "`) + `"`
	}
	return value.Kind.JSONType()
}

func listOf(element string) string {
	if strings.Contains(element, " | ") {
		return "(" + element + ")[]"
	}
	return element + "[]"
}

func (g generator) declare(object schema.Field) string {
	if len(object.Fields()) == 0 {
		return "unknown"
	}
	name := object.Type.Name()
	if public, renamed := publicNames[path.Base(object.Type.PkgPath())+"."+name]; renamed {
		name = public
	}
	if _, known := g.declared[name]; known {
		return name
	}
	g.declared[name] = "" // a type may contain itself
	var body strings.Builder
	for _, field := range object.Fields() {
		body.WriteString(g.field(name, field))
	}
	g.declared[name] = "export interface " + name + " {\n" + body.String() + "}\n"
	return name
}

func (g generator) field(owner string, field schema.Field) (line string) {
	if field.Doc != "" {
		line = "  /** " + strings.ReplaceAll(field.Doc, "*/", `*\/`) + " */\n"
	}
	kind := g.fieldType(owner, field)
	// Null turns a source off, stands for a new session's state, and is a reply's missing value.
	if owner == "World" || owner == "LiveStepArgs" && field.Name == "state" || field.Nullable() {
		kind += " | null"
	}
	key := field.Name
	if field.OmitEmpty && !field.Required {
		key += "?"
	}
	return line + "  " + key + ": " + kind + ";\n"
}

// fieldType adds the other forms that a request may give.
func (g generator) fieldType(owner string, field schema.Field) string {
	kind := g.typeOf(field)
	switch {
	case field.Name == "runs" && (owner == "World" || owner == "History"):
		return "readonly RunInput[]"
	case field.Kind == schema.Instant && owner == "Run":
		return "number"
	case field.Repeatable() && field.MaxCount > 0 && owner != "Task": // a host reads tasks too, so their lists stay lists
		return g.typeOf(field.Element()) + " | " + kind
	case field.Strict && slices.ContainsFunc(field.Element().Fields(), isShorthand):
		return listOf("string | " + g.typeOf(field.Element()))
	}
	return kind
}

func isShorthand(field schema.Field) bool { return field.Shorthand }

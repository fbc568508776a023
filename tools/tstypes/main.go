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
	"strconv"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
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
}

const header = `// Generated from the Go types by tools/tstypes. Do not edit.

export const ABI_VERSION = %d;

/** Unix seconds. A request may also give RFC 3339 text. */
export type Instant = number | string;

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

func (g generator) name(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return g.name(t.Elem())
	case reflect.Slice:
		return g.name(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + g.name(t.Elem()) + ">"
	case reflect.Struct:
		return g.declare(t)
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	default:
		return "number"
	}
}

func (g generator) declare(t reflect.Type) string {
	name := t.Name()
	if public, renamed := publicNames[path.Base(t.PkgPath())+"."+name]; renamed {
		name = public
	}
	if _, known := g.declared[name]; known {
		return name
	}
	g.declared[name] = "" // a type may contain itself
	var body strings.Builder
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
			body.WriteString(g.field(name, field))
		}
	}
	g.declared[name] = "export interface " + name + " {\n" + body.String() + "}\n"
	return name
}

func (g generator) field(owner string, field reflect.StructField) (line string) {
	key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if doc := field.Tag.Get("doc"); doc != "" {
		line = "  /** " + strings.ReplaceAll(doc, "*/", `*\/`) + " */\n"
	}
	kind := g.name(field.Type)
	switch words := field.Tag.Get("enum"); {
	case words != "":
		kind = strings.ReplaceAll(strconv.Quote(words), ",", `" | "`)
	case key == "runs" && (owner == "World" || owner == "History"):
		kind = "readonly RunInput[]"
	case strings.HasSuffix(field.Type.String(), "hostabi.Instant") && owner != "Run":
		kind = "Instant"
	case field.Tag.Get("min") != "" && kind == "number[]":
		kind = "number | number[]"
	}
	// Null turns a source off, stands for a new session's state, and is a reply's missing value.
	if owner == "World" || owner == "LiveStepArgs" && key == "state" || field.Type.Kind() == reflect.Pointer && options == "" && field.Tag.Get("required") == "" {
		kind += " | null"
	}
	if options != "" && field.Tag.Get("required") == "" {
		key += "?"
	}
	return line + "  " + key + ": " + kind + ";\n"
}

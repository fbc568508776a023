// Package mcp offers the agents' tools over the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/interrupt"
)

const instructions = "eta forecasts from recorded runs. " +
	"Before you say how long work will take or when it will be done, call eta_estimate, " +
	"and quote its answer, with both ends of the range, in place of your own guess, and its biggest_risk if one stands out. " +
	"If its status is unbounded or no_data, give its reason and name no time. " +
	"Call eta_history first for the exact name of a lane (a kind of work); an unknown name gets only a rough guess from other work. " +
	"Claude Code's turns are in <project>/session and its subagents in <project>/subagent/<type>; for one more, pass remaining_items 1. " +
	"After timing repeatable work, such as a build, call eta_record_run."

// maxCalls keeps a burst of calls from using up memory, or each other's wait for the store. The rest queue.
const maxCalls = 4

// Serve answers on standard input and output until the input ends or ctx is cancelled.
func Serve(ctx context.Context, host hostabi.Host, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "eta", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		// The default would also promise logs and notice of changes to the tools.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	calls := make(chan struct{}, maxCalls)
	for _, tool := range agents.Tools() {
		// The typed sdk.AddTool would check the arguments itself, and refuse some that the core reads.
		server.AddTool(describe(tool), func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			select {
			case calls <- struct{}{}:
				defer func() { <-calls }()
				return answer(interrupt.Host{Host: host, Err: call.Err}, tool.Op, request.Params.Arguments), nil
			case <-call.Done():
				return nil, call.Err()
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
	}
	output := struct {
		io.Writer
		io.Closer
	}{os.Stdout, io.NopCloser(nil)}
	err := server.Run(ctx, drainingTransport{&sdk.IOTransport{Reader: screen(os.Stdin), Writer: output}})
	if err == nil || ctx.Err() != nil {
		return nil
	}
	if _, streamFailed := errors.AsType[*fs.PathError](err); streamFailed {
		return err
	}
	return fmt.Errorf("reading the input: %w; MCP takes one JSON-RPC message of up to %d MiB on each line",
		err, sdk.DefaultMaxLineLength>>20)
}

func describe(tool agents.Tool) *sdk.Tool {
	return &sdk.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Parameters, OutputSchema: tool.Reply,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: tool.ReadOnly, IdempotentHint: tool.ReadOnly, DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}
}

// answer gives the reply twice, since some clients show a model only the text and others only the structure.
func answer(host hostabi.Host, op string, arguments json.RawMessage) *sdk.CallToolResult {
	if reason := refusalIn(arguments); reason != "" {
		return errorResult(reason)
	}
	reply, failure := callCore(host, op, arguments)
	if failure.Code != "" {
		return errorResult(failure.Message)
	}
	return &sdk.CallToolResult{StructuredContent: json.RawMessage(reply), Content: []sdk.Content{&sdk.TextContent{Text: string(reply)}}}
}

func errorResult(message string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: message}}}
}

// callCore gives a failure with no code when the call succeeds.
func callCore(host hostabi.Host, op string, arguments json.RawMessage) (reply []byte, failure core.Error) {
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	reply = core.Call(host, fmt.Appendf(nil, `{"op":%q,"args":%s}`, op, arguments))
	_ = json.Unmarshal(reply, &failure) // any other reply has no code
	return reply, failure
}

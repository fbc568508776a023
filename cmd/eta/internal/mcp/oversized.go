package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/eta/eta/cmd/eta/internal/agents"
)

// longLine is the size from which a message is checked before the SDK sees it.
const longLine = 1 << 20

// screenedInput takes arguments that the core refuses out of a long message, because the SDK parses
// a message many times over, which takes seconds for the largest. The SDK still sends the refusal.
type screenedInput struct {
	io.Closer
	lines  *bufio.Reader
	unread []byte
	err    error
}

// refused stands in for the arguments that were taken out.
type refused struct {
	Reason string `json:"refused_by_eta"`
}

func screen(input io.ReadCloser) *screenedInput {
	return &screenedInput{Closer: input, lines: bufio.NewReaderSize(input, sdk.DefaultMaxLineLength+longLine)}
}

func (s *screenedInput) Read(p []byte) (int, error) {
	if len(s.unread) == 0 && s.err == nil {
		s.unread, s.err = s.lines.ReadSlice('\n')
		if len(s.unread) > longLine && len(s.unread) <= sdk.DefaultMaxLineLength {
			s.unread = withoutOversizedArguments(s.unread)
		}
	}
	if len(s.unread) == 0 {
		return 0, s.err
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func withoutOversizedArguments(line []byte) []byte {
	var message struct {
		Params struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"params"`
	}
	_ = json.Unmarshal(line, &message) // the SDK reports a message that is not valid
	tools := agents.Tools()
	i := slices.IndexFunc(tools, func(tool agents.Tool) bool { return tool.Name == message.Params.Name })
	if i < 0 {
		return line
	}
	// With no host, a call gets no further than the check of its arguments.
	_, failure := callCore(nil, tools[i].Op, message.Params.Arguments)
	if failure.Code == "" || failure.Code == "unavailable" {
		return line
	}
	standIn, _ := json.Marshal(refused{failure.Message}) // text always encodes
	return bytes.Replace(line, message.Params.Arguments, standIn, 1)
}

// refusalIn gives the reason that stands in for a call's arguments, or "".
func refusalIn(arguments json.RawMessage) string {
	var standIn refused
	if len(arguments) < longLine {
		_ = json.Unmarshal(arguments, &standIn) // any other arguments leave it empty
	}
	return standIn.Reason
}

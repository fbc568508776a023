package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainingTransport holds back the end of the input until every request has been answered.
// The SDK drops whatever is unanswered once it sees the end.
type drainingTransport struct{ sdk.Transport }

func (t drainingTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	inner, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &drainingConnection{Connection: inner, changed: sync.NewCond(new(sync.Mutex)), unanswered: map[jsonrpc.ID]bool{}}, nil
}

type drainingConnection struct {
	sdk.Connection

	changed    *sync.Cond // its lock guards the fields below
	unanswered map[jsonrpc.ID]bool
	closed     bool
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	c.changed.L.Lock()
	defer c.changed.L.Unlock()
	// A subscription may stay unanswered for as long as the connection lasts.
	if request, ok := message.(*jsonrpc.Request); ok && err == nil && request.IsCall() && request.Method != "subscriptions/listen" {
		c.unanswered[request.ID] = true
	}
	for err != nil && len(c.unanswered) > 0 && !c.closed {
		c.changed.Wait()
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	// First, because the client may use the ID again as soon as it has the response.
	if response, ok := message.(*jsonrpc.Response); ok {
		c.update(func() { delete(c.unanswered, response.ID) })
	}
	return c.Connection.Write(ctx, message)
}

func (c *drainingConnection) Close() error {
	c.update(func() { c.closed = true })
	return c.Connection.Close()
}

func (c *drainingConnection) update(change func()) {
	c.changed.L.Lock()
	defer c.changed.L.Unlock()
	change()
	c.changed.Signal()
}

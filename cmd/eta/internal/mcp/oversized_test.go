package mcp

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestOnlyArgumentsPastALimitAreTakenOutOfTheirMessage(t *testing.T) {
	message := func(items int) string {
		list := strings.Repeat(`"an item",`, items-1) + `"an item"`
		return `{"id":7,"params":{"name":"eta_estimate","arguments":{"items":[` + list + "]}}}\n"
	}
	kept := message(1) + message(200_000)
	screened, err := io.ReadAll(screen(io.NopCloser(strings.NewReader(kept + message(200_001)))))
	last, found := strings.CutPrefix(string(screened), kept)
	if err != nil || !found || len(last) > 200 {
		t.Fatalf("got %.300q, %v", last, err)
	}
	var got struct {
		ID     int
		Params struct{ Arguments json.RawMessage }
	}
	if err := json.Unmarshal([]byte(last), &got); err != nil || got.ID != 7 {
		t.Fatalf("got %s, %v", last, err)
	}
	result := answer(nil, "estimate", got.Params.Arguments)
	if text := result.Content[0].(*sdk.TextContent).Text; !result.IsError || !strings.HasPrefix(text, "items has too many values") {
		t.Errorf("got %q", text)
	}
}

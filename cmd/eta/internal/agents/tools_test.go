package agents

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the Hermes plugin's tools.json")

func TestThePluginsSchemasAreCurrent(t *testing.T) {
	const path = "../../../../native/hermes-plugin/tools.json"
	want, err := json.MarshalIndent(Tools(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("tools.json is stale; run: go test ./cmd/eta/internal/agents -update")
	}
}

package hostabi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/eta/eta/hostabi"
)

func TestARunsNamesMayBeNumbers(t *testing.T) {
	var runs hostabi.Runs
	const list = `[{"started_at":1,"duration_seconds":2,"item":7,"batch":12345678901234567890},
		{"started_at":1,"duration_seconds":2,"item":"caf\u00e9","batch":null},
		{"started_at":1,"duration_seconds":2}]`
	if err := json.Unmarshal([]byte(list), &runs); err != nil {
		t.Fatal(err)
	}
	for i, want := range [][2]string{{"7", "12345678901234567890"}, {"café", ""}, {"", ""}} {
		if got := [2]string{runs[i].Item, runs[i].Batch}; got != want {
			t.Errorf("run %d: got %q, want %q", i, got, want)
		}
	}
	err := json.Unmarshal([]byte(`[{"started_at":1,"duration_seconds":2,"item":["a"]}]`), &runs)
	if err == nil || !strings.Contains(err.Error(), "item") {
		t.Errorf("got %v", err)
	}
}

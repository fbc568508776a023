package hostabi_test

import (
	"encoding/json"
	"testing"

	"github.com/eta/eta/hostabi"
)

func TestAHostsOwnLabelsAreNotTags(t *testing.T) {
	var runs hostabi.Runs
	err := json.Unmarshal([]byte(`[
		{"lane": "a", "started_at": 1, "duration_seconds": 2, "tags": {"event": "push"}},
		{"lane": "a", "started_at": 3, "duration_seconds": 2, "tags": ["nightly", "linux"]},
		{"lane": "a", "started_at": 5, "duration_seconds": 2, "tags": "nightly"}]`), &runs)
	if err != nil {
		t.Fatal(err)
	}
	if runs[0].Tags.String() != `{"event":"push"}` || !runs[1].Tags.IsZero() || !runs[2].Tags.IsZero() {
		t.Errorf("got %v", runs)
	}
}

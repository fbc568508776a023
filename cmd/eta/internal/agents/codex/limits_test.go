package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func TestReadingsComeFromTheEndOfARollout(t *testing.T) {
	t.Setenv("ETA_HOME", t.TempDir())
	now := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	eta, err := native.Open(native.Options{Now: now})
	if err != nil {
		t.Fatal(err)
	}
	event := func(limits string) string {
		return `{"timestamp":"2027-01-05T11:59:00.000Z","type":"event_msg","payload":{"type":"token_count","rate_limits":` + limits + "}}\n"
	}
	invented := event(`{"primary":{"used_percent":1,"window_minutes":300,"resets_at":1799157600}}`) +
		strings.Repeat("x", shortTail) + "\n" +
		event(`{"limit_id":"codex","primary":{"used_percent":40.0,"window_minutes":10080,"resets_at":1799500000},"secondary":null}`) +
		event(`{"primary":null,"secondary":{"used_percent":0,"window_minutes":300,"resets_at":1799157600}}`) +
		event(`{"limit_id":"one_model","primary":{"used_percent":90,"window_minutes":300,"resets_at":1799157600}}`) +
		event(`{"primary":{"used_percent":50,"window_minutes":null,"resets_at":null}}`) +
		event(`null`) +
		`{"payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":9`
	rollout := filepath.Join(t.TempDir(), "rollout.jsonl")
	if err := os.WriteFile(rollout, []byte(invented), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"", filepath.Dir(rollout), rollout, rollout} {
		stop := fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"s","model":"gpt-x","transcript_path":%q}`, path)
		if err := track(eta, strings.NewReader(stop)); err != nil {
			t.Fatal(err)
		}
	}

	at := hostabi.InstantOf(now) - 60
	want := []hostabi.UsageReading{
		{Agent: "codex", Model: "gpt-x", At: at, WindowMinutes: 10080, UsedPercent: 40, ResetsAt: 1799500000},
		{Agent: "codex", Model: "gpt-x", At: at, WindowMinutes: 300, UsedPercent: 0, ResetsAt: 1799157600},
	}
	if kept, err := eta.RecordUsage(nil); err != nil || !slices.Equal(kept, want) {
		t.Error(kept, err)
	}
}

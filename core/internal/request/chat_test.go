package request

import (
	"encoding/json"
	"testing"
)

func TestChatOptions(t *testing.T) {
	const all = `{"lane":"ci","remaining_items":3,"lanes":2,"retry_failures":false,"deadline":"tomorrow 9am"}`
	for text, want := range map[string]string{
		"ci 3 2 at once no retries by tomorrow 9am":                 all,
		"ci 3 By tomorrow 9am No Retries 2 at once":                 all,
		"-j 2 --lane ci 3 --retry-failures=false --by tomorrow 9am": all,
		"--by=5pm ci 3": `{"lane":"ci","remaining_items":3,"deadline":"5pm"}`,
		"3 --lane ci":   `{"lane":"ci","remaining_items":3}`,
		"@al by 5pm":    `{"kanban_assignee":"al","deadline":"5pm"}`,
		"ci 3 90s each": `{"lane":"ci","remaining_items":3,"avg_run_minutes":1.5}`,
		// A name is never an option.
		"by 3":      `{"lane":"by","remaining_items":3}`,
		"cron by 2": `{"cron_job":"by","remaining_items":2}`,
		"@al by":    `{"kanban_assignee":"al","board":"by"}`,
		"@al each":  `{"kanban_assignee":"al","board":"each"}`,
		// These fit no form.
		"ci 3 by":              "",
		"ci 3 -j 2 4 at once":  "",
		"ci 3 several at once": "",
	} {
		var got []byte
		if args, ok := ParseCommand(SplitCommand(text)); ok {
			_ = Check(&args)
			got, _ = json.Marshal(args)
		}
		if string(got) != want {
			t.Errorf("%s was read as %s", text, got)
		}
	}
}

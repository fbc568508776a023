//go:build unix

package notify

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/term"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func notifier(t *testing.T, command string) *Notifier {
	t.Chdir(t.TempDir())
	warnings, err := os.Create("warnings")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = warnings.Close() })
	return New(command, term.NewScreen(warnings))
}

func TestOneWarningComesBeforeTheEnd(t *testing.T) {
	n := notifier(t, `echo "$ETA_EVENT|$ETA_TOTAL|$ETA_CHANCE|$ETA_MESSAGE" >> told`)
	t.Setenv("ETA_CHANCE", "inherited")
	now := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	late := Facts{
		Event: Late, Name: "eval", Now: now, Elapsed: 10 * time.Minute, Done: 50, Total: 200,
		Deadline: now.Add(20 * time.Minute), Chance: new(0.25), LikelyAt: now.Add(30 * time.Minute),
	}
	n.Late(late)
	n.Late(Facts{Event: Stuck})
	n.Ended(Facts{Event: Done, Name: "eval", Now: now, Elapsed: 42 * time.Minute, Done: 200, Failed: 3, Total: 200})
	want := "late|200|0.25|Looks late: eval, after 10 min. 50 of 200 done. " +
		"Chance by 12:20 PM today: 25%. Even odds by 12:30 PM today.\n" +
		"done|200||Done: eval, in 42 min. 200 of 200 done, 3 failed.\n"
	if got := read(t, "told"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestANameStaysText(t *testing.T) {
	n := notifier(t, `printf %s "$ETA_NAME" > told`)
	n.Ended(Facts{Event: Done, Name: "$(touch ran) `touch ran`\"; touch ran\x00\x1b[2J"})
	if got, want := read(t, "told"), "$(touch ran) `touch ran`\"; touch ran\\x00\\x1b[2J"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the name was run as a command")
	}
}

func TestAFailingCommandIsAWarning(t *testing.T) {
	notifier(t, "exit 3").Ended(Facts{Event: Done})
	if got := read(t, "warnings"); !strings.Contains(got, "--notify command failed: exit status 3") {
		t.Errorf("got %q", got)
	}
}

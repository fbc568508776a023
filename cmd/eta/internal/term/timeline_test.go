package term

import (
	"bufio"
	"strings"
	"testing"

	"github.com/eta/eta/core"
)

func TestATimelineRowSaysHowManyItemsItSpans(t *testing.T) {
	var printed strings.Builder
	screen := &Screen{Writer: bufio.NewWriter(&printed)}
	screen.timeline(core.Answer{Items: []core.ItemTiming{{Item: "build", EndSeconds: 60}, {Count: 3, EndSeconds: 240}}})
	if err := screen.Flush(); err != nil {
		t.Fatal(err)
	}
	if text := printed.String(); !strings.Contains(text, "(no name) ×3") || strings.Count(text, "×") != 1 {
		t.Errorf("got %q", text)
	}
}

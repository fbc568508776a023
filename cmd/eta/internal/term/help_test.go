package term

import (
	"slices"
	"testing"
)

func TestHelpFitsANarrowTerminal(t *testing.T) {
	const text = "OPTIONS:\n   --id NAME  a name for this run, so that it is stored once\n   --failed   it failed\n\n   --json  as JSON\n"
	want := []string{"OPTIONS:", "   --id NAME", "     a name for this run, so that it is stored once", "   --failed", "     it failed", "", "   --json  as JSON"}
	if got := stack(text, 40); !slices.Equal(got, want) {
		t.Errorf("stacked as %q", got)
	}
	if got := wrap(want[2], 40); !slices.Equal(got, []string{"     a name for this run, so that it is", "       stored once"}) {
		t.Errorf("wrapped as %q", got)
	}
}

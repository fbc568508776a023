package term

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
)

func TestNarrowTablesKeepWholeNamesAndDropSpareColumns(t *testing.T) {
	for whole, want := range map[bool][]int{false: {28, 10, 0}, true: {10, 10, 16}} {
		widths := []int{50, 10, 16}
		narrow([]Column{{Whole: whole}, {}, {Spare: 1}}, widths, 40)
		if !slices.Equal(widths, want) {
			t.Errorf("whole %v: widths %v", whole, widths)
		}
	}
}

func TestHelpFitsANarrowTerminal(t *testing.T) {
	const text = "OPTIONS:\n   --id NAME  a name for this run, so that it is stored once\n   --failed   it failed\n\n   --json  as JSON\n"
	want := []string{"OPTIONS:", "   --id NAME", "     a name for this run, so that it is stored once",
		"   --failed", "     it failed", "", "   --json  as JSON"}
	if got := stack(text, 40); !slices.Equal(got, want) {
		t.Errorf("stacked as %q", got)
	}
	if got := wrap(want[2], 40); !slices.Equal(got, []string{"     a name for this run, so that it is", "       stored once"}) {
		t.Errorf("wrapped as %q", got)
	}
}

func TestANumberStaysWithItsUnit(t *testing.T) {
	if got := wrap("even odds by 4:02 PM, in 28 min.", 17); !slices.Equal(got, []string{"even odds by", "  4:02 PM, in", "  28 min."}) {
		t.Errorf("wrapped as %q", got)
	}
}

func TestALengthAndADateAreNotBroken(t *testing.T) {
	if got := wordsOf("9 in 10 by Dec 18, in 2 h 15 min."); !slices.Equal(got, []string{"9 in 10", "by", "Dec 18,", "in", "2 h 15 min."}) {
		t.Errorf("split as %q", got)
	}
}

func TestADescriptionIsWrappedAsAWhole(t *testing.T) {
	const text = "DESCRIPTION:\n   Gives the board's finish, and the\n   tasks that wait.\n   Examples:\n     eta board\n     eta board ops"
	want := []string{
		"DESCRIPTION:", "   Gives the board's finish, and the tasks that wait.", "   Examples:", "     eta board", "     eta board ops",
	}
	if got := stack(text, 30); !slices.Equal(got, want) {
		t.Errorf("stacked as %q", got)
	}
}

func TestAPlotsMarksAreOfOneKind(t *testing.T) {
	answer := core.Answer{AsOf: "2027-01-05T12:00:00Z", Timezone: "UTC", WorstSeconds: new(720.0)}
	if got := finishLabel(answer, "2027-01-05T12:04:00Z", 240); got != "by 12:04 PM" {
		t.Errorf("the early mark is %q", got)
	}
}

func TestNoLengthIsBroken(t *testing.T) {
	for seconds := 1.0; seconds < 1e9; seconds *= 1.3 {
		if words := wordsOf(core.FormatDuration(seconds)); len(words) > 1 {
			t.Errorf("split as %q", words)
		}
	}
}

func TestAPlotsLabelFitsFromEveryColumn(t *testing.T) {
	const width = 39
	for _, label := range []string{"50% within 2 h 15 min", "90% by 12:04 PM tomorrow"} {
		for column := range width {
			var drawn strings.Builder
			screen := Screen{Writer: bufio.NewWriter(&drawn)}
			screen.mark(column, width, label)
			if err := screen.Flush(); err != nil {
				t.Fatal(err)
			}
			for line := range strings.SplitSeq(drawn.String(), "\n") {
				if visibleWidth(line) > width {
					t.Errorf("from column %d: %q", column, line)
				}
			}
		}
	}
}

package wording

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// noon is a Tuesday.
var noon = time.Date(2027, time.January, 5, 12, 0, 0, 0, time.UTC)

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	wantText(t, strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestANameIsQuotedUnlessItReadsAsOneWord(t *testing.T) {
	for name, want := range map[string]string{
		"writer":     `writer`,
		"app/tests":  `app/tests`,
		"über":       `über`,
		"unit tests": `"unit tests"`,
		"3d":         `"3d"`,
		"":           `""`,
		"a\nb":       `"a\nb"`,
		"a\x1b[2J":   `"a\x1b[2J"`,
	} {
		wantText(t, named(name), want)
	}
}

func TestALongNameKeepsBothEndsAndWholeLetters(t *testing.T) {
	start := strings.Repeat("é", 40)
	end := strings.Repeat("字", 40)
	wantText(t, quoted(start+end), `"`+start+end+`"`)
	wantText(t, quoted(start+"x"+end), `"`+start+"…"+end+`"`)
}

func TestAListIsCutAfterFour(t *testing.T) {
	items := strings.Fields("a b c d e f")
	wantText(t, firstFew(items[:4]), "a; b; c; d")
	wantText(t, firstFew(items), "a; b; c; d; and 2 more")
}

func TestSuggestions(t *testing.T) {
	wantText(t, didYouMean(), "")
	wantText(t, didYouMean(""), "")
	wantText(t, didYouMean("a"), ` Did you mean "a"?`)
	wantText(t, didYouMean("a", "b", "c"), ` Did you mean "a", "b" or "c"?`)
}

func TestEachNoteKeepsItsOwnArgument(t *testing.T) {
	noted := noNotes()
	noted.note("old_history", "Old.")
	if noted.NoteArguments != nil {
		t.Errorf("arguments %q, though no note has one", noted.NoteArguments)
	}
	noted.note("one_at_a_time", "One at a time.")
	noted.note("cron_paused", "Paused.")
	if want := []string{"", "lanes", ""}; !slices.Equal(noted.NoteArguments, want) {
		t.Errorf("arguments %q, want %q", noted.NoteArguments, want)
	}
	flag := func(argument string) string { return map[string]string{"lanes": "--lanes"}[argument] }
	wantLines(t, noted.AdvisedNotes(flag), "Old.", "One at a time (--lanes).", "Paused.")
	wantLines(t, noted.Notes, "Old.", "One at a time.", "Paused.")
}

package runfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestOneOddRecordIsSkippedAndNamed(t *testing.T) {
	const row, line = "a,2025-03-14 13:05,90,ok\n", `{"name":"a","start":1741957500,"seconds":90}`
	table := func(odd string) string { return "name,start,seconds,status\n" + row + odd + "\n" + row }
	lines := func(odd string) string { return line + "\n\n" + odd + "\n" + line + "\n" }
	for text, want := range map[string]string{
		table("a,soon,90,ok"):                                           `line 3: "soon" in column "start" is not a time`,
		table("a,2025-03-14 13:05,a while,ok"):                          `line 3: "a while" in column "seconds" is not a duration`,
		table("a,2025-03-14 13:05,90,meh"):                              `line 3: "meh" in column "status" is not a known outcome`,
		table("a,b,2025-03-14 13:05,90,ok"):                             `line 3: it has 5 cells and the header 4`,
		table("b\xe9,2025-03-14 13:05,90,ok"):                           `line 3: "b`,
		table(`"a,2025-03-14 13:05,90,ok`):                              `line 3: it opens a quote`,
		table("a,45/13/2025,90,ok"):                                     `line 3: "45/13/2025" in column "start" is not a time`,
		lines(`{"name":"a","start":17`):                                 `record 2, line 3: invalid JSON`,
		lines(`{"name":"a`):                                             `record 2, line 3: invalid JSON`,
		lines(`[warning] the disk is full`):                             `record 2, line 3: invalid JSON`,
		lines(`2025 was a good year`):                                   `record 2, line 3: it is a bare value`,
		lines(`{"start":1741957500,"seconds":NaN}`):                     `record 2, line 3: invalid JSON`,
		lines(`{"start":1741957500,"seconds":"x"}`):                     `record 2, line 3: "x" in column "seconds"`,
		`{"na` + "\n" + line + "\n" + line:                              `record 1, line 1: invalid JSON`,
		line + "\n" + line + "\n" + `{"name":"a","st`:                   `record 3, line 3: `,
		"[\n" + line + ",\n7,\n" + line + "]":                           `record 2, line 3: it is a bare value`,
		"[" + line + ",\n\n" + `{"start":[],"seconds":1},` + line + "]": `record 2, line 3: "[]" in column "start"`,
	} {
		imported, err := read(text, Options{})
		log := logOf(t, text)
		write(t, log, "\n") // until then, a last line may yet be finished
		for name, result := range map[string]Result{"import": imported, "watch": log.State(today()).Result} {
			if err != nil || len(result.Runs) != 2 || result.Rows != 3 || len(result.Skipped) != 1 {
				t.Errorf("%s of %q: %s, %v", name, text, summary(result), err)
				continue
			}
			skip := result.Skipped[0]
			if got := skip.First + ": " + skip.Reason; !strings.HasPrefix(got, want) || skip.Code != "unreadable" || skip.Count != 1 {
				t.Errorf("%s of %q: got %s, want %s", name, text, got, want)
			}
		}
	}
}

func TestOnlyAMostlyUnreadableFileIsRefused(t *testing.T) {
	text := "start,seconds\n" + strings.Repeat("1741957500,90\n", 30)
	for i := range 30 {
		text += fmt.Sprintf("1741957500,odd %d\n", i)
	}
	result := mustRead(t, text, Options{})
	if last := result.Skipped[len(result.Skipped)-1]; len(result.Skipped) != maxNamedFaults+1 || last.Count != 20 ||
		last.First != "line 42" {
		t.Errorf("got %+v", result.Skipped)
	}
	text += "1741957500,odd\n"
	_, err := read(text, Options{})
	for _, err := range []error{err, logOf(t, text).State(today()).Doubt} {
		if err == nil || !strings.HasPrefix(err.Error(), `31 of 61 records cannot be read, the first at line 32, column "seconds"`) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnOddRowDoesNotSetTheDateOrder(t *testing.T) {
	const head, dayFirst, monthFirst, either = "start,seconds\n", "13/02/2025,5\n", "02/14/2025,5\n", "02/03/2025,5\n"
	if _, err := read(head+dayFirst+strings.Repeat(either, 9)+monthFirst, Options{}); err == nil {
		t.Error("one row against one settled the order")
	}
	result := mustRead(t, head+strings.Repeat(dayFirst, 3)+monthFirst, Options{})
	if len(result.Runs) != 3 || result.Skipped[0].First != "line 5" {
		t.Error(summary(result))
	}
}

func TestABadGuessCostsNoRun(t *testing.T) {
	expect(t, "start,seconds,estimate\n1741957500,90,large", Options{}, oneRun)
}

func TestAWatchDoesNotWaitForAnOddRecord(t *testing.T) {
	const row = "a,1741957500,90\n"
	state := logOf(t, "task,start,seconds\n"+row+row+"b,1741957500,soon\nc,d,1741957500,90\n").State(today())
	if len(state.Finished) != 2 || len(state.PassedOver) != 2 || state.PassedOver[0].Item != "b" {
		t.Errorf("got %+v", state)
	}
}

func TestAColumnAfterAJoblogsCommandIsNoPartOfIt(t *testing.T) {
	const text = "Seq\tStarttime\tJobRuntime\tExitval\tCommand\tNote\n1\t1741080000\t5\t0\tmake\tslow\n"
	if got := mustRead(t, text, Options{}).Runs[0].Item; got != "make" {
		t.Error(got)
	}
}

func TestATornEventOfGoTestIsNamed(t *testing.T) {
	const pass = `{"Time":"2025-03-14T13:06:30Z","Action":"pass","Package":"default","Test":"TestA","Elapsed":90}`
	expect(t, "go: downloading\n"+pass+"stray text\nmore text\n"+pass[:40]+"\n", Options{}, oneRun+"; 1 unreadable at record 2, line 4")
}

package runfile

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const joblogHeader = "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n"

func logOf(t *testing.T, text string) *Log {
	t.Helper()
	log, err := NewLog(Options{}, today(), time.UTC, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	write(t, log, text)
	return log
}

func write(t *testing.T, log *Log, text string) {
	t.Helper()
	if _, err := log.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestALogReadByteByByteIsAnImport(t *testing.T) {
	for _, name := range []string{"runs.csv", "runs.json", "timesheet.csv", "joblog.tsv", "nextflow-trace.txt", "jenkins.json"} {
		data, err := os.ReadFile(samples + name)
		if err != nil {
			t.Fatal(err)
		}
		plain := strings.TrimPrefix(string(data), "\uFEFF")
		windows := strings.ReplaceAll(strings.ReplaceAll(plain, "\r\n", "\n"), "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		want, _ := read(plain, Options{})
		for _, text := range []string{plain, "\uFEFF" + windows, wide} {
			log := logOf(t, "")
			for i := range len(text) {
				write(t, log, text[i:i+1])
				if i%16 > 0 {
					continue
				}
				sofar := summary(Result{Runs: log.State(today()).Runs})
				if !strings.HasPrefix(summary(want), sofar) {
					t.Fatalf("%s after %d bytes: %s", name, i+1, sofar)
				}
			}
			if got := log.State(today()); summary(got.Result) != summary(want) {
				t.Errorf("%s: got %s, want %s", name, summary(got.Result), summary(want))
			}
		}
	}
}

func TestHalfARecordWaits(t *testing.T) {
	log := logOf(t, "start,item,seconds\n")
	for _, step := range []struct {
		text    string
		runs    int
		unended bool
	}{
		{"1741080000,\"two", 0, false},
		{"\nlines,and,commas", 0, false},
		{"\",1", 0, false},
		{"2\n1741080001,b", 1, false},
		{",3", 1, true},
		{"4\n", 2, false},
	} {
		write(t, log, step.text)
		if state := log.State(today()); len(state.Runs) != step.runs || state.Unended != step.unended {
			t.Fatalf("after %q: %d runs, unended %v", step.text, len(state.Runs), state.Unended)
		}
	}
	if runs := log.State(today()).Runs; runs[0].DurationSeconds != 12 || runs[1].DurationSeconds != 34 {
		t.Errorf("got %+v", runs)
	}
}

func TestClosingTakesOnlyAWholeLastRow(t *testing.T) {
	for last, want := range map[string]int{"1\t:\t1741080000\t1": 0, "1\t:\t1741080000\t12\t0\t0\t0\t0\ta": 1} {
		log := logOf(t, joblogHeader+last)
		if err := log.Close(); err != nil || len(log.State(today()).Runs) != want {
			t.Errorf("%q: %+v, %v", last, log.State(today()).Runs, err)
		}
	}
}

func TestAJobCountsOnce(t *testing.T) {
	state := logOf(t, joblogHeader+
		"1\t:\t1741080000\t5\t0\t0\t1\t0\ta\n"+
		"2\t:\t1741080000\t0\t0\t0\t-2\t0\tb\n"+
		"3\t:\t1741080000\t6\t0\t0\t0\t0\tc\n"+
		"1\t:\t1741080010\t7\t0\t0\t0\t0\ta\n").State(today())
	if len(state.Runs) != 3 || len(state.Finished) != 2 || !state.Finished[0].Success || len(state.PassedOver) != 1 {
		t.Errorf("got %+v", state)
	}
	if want := map[string]int{"1": 1, "3": 2}; !reflect.DeepEqual(state.Places, want) {
		t.Errorf("places %v", state.Places)
	}

	state = logOf(t, "task_id\thash\tname\tstatus\tsubmit\tduration\n"+
		"1\tab/1\tINDEX\tCACHED\t2025-03-01 09:00:00\t1h\n"+
		"2\tab/2\tALIGN (a)\tFAILED\t2025-03-04 09:00:00\t1m\n"+
		"3\tab/3\tALIGN (a)\tCOMPLETED\t2025-03-04 09:01:00\t2m\n").State(today())
	if len(state.Finished) != 1 || state.Finished[0].DurationSeconds != 120 || len(state.PassedOver) != 1 {
		t.Errorf("got %+v", state)
	}
}

func TestALaterRowEndsARunningOne(t *testing.T) {
	state := logOf(t, "task,status,start,seconds\n"+
		"a,running,1741080000,\nb,queued,1741080000,\nb,running,1741080001,\na,passed,1741080000,9\n").State(today())
	if len(state.Running) != 1 || state.Running[0].Item != "b" || state.Running[0].Queued || state.Finished[0].Item != "a" {
		t.Errorf("got %+v", state)
	}
}

func TestGoTestEventsBecomeRuns(t *testing.T) {
	data, err := os.ReadFile(samples + "go-test.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const skipped = "1 never_ran at record 11; 1 cached at record 20"
	expect(t, string(data), Options{}, "shop/cart 2025-03-04T09:00:00 10 false; shop/cart 2025-03-04T09:00:10 4 true; "+
		"shop/slow 2025-03-04T09:00:16 30 false; shop/web queued=false; "+skipped)

	state := logOf(t, string(data)).State(today())
	want := "go test 2025-03-04T09:00:00 15 false; go test 2025-03-04T09:00:16 30 false; go test queued=false"
	if got := summary(Result{Runs: state.Finished, Running: state.Running}); got != want || state.Tests != nil {
		t.Errorf("got %s", got)
	}
	var passed []string
	for _, item := range state.PassedOver {
		passed = append(passed, item.Item)
	}
	if got := strings.Join(passed, " "); got != "shop/broken shop/docs shop/old" || !state.PassedOver[0].Failed {
		t.Errorf("passed over %+v", state.PassedOver)
	}
}

func TestACommaInAJoblogIsDecimal(t *testing.T) {
	expect(t, joblogHeader+"1\t:\t1741080000.000\t60,500\t0\t0\t0\t0\ta\n", Options{}, "default 2025-03-04T09:20:00 60.5 true")
}

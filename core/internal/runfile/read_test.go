package runfile

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/syntax"
)

const samples = "../../../testdata/imports/"

func today() time.Time { return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC) }

func read(text string, options Options) (Result, error) {
	return Read(strings.NewReader(text), options, today(), time.UTC)
}

func summary(result Result) string {
	var parts []string
	for _, run := range result.Runs {
		if tool, _, _ := strings.Cut(run.ID, "-"); parse.Among(" slurm nextflow joblog ", tool) {
			run.ID = "" // TestARunIsKnownByItsIdentity shows what these are for
		}
		text := fmt.Sprint(run.Lane, " ", run.StartedAt.Time().Format("2006-01-02T15:04:05.999"), " ", run.DurationSeconds, " ",
			run.Success, " ", run.ID)
		parts = append(parts, strings.TrimSpace(text))
	}
	for _, run := range result.Running {
		parts = append(parts, fmt.Sprintf("%s queued=%v", run.Lane, run.Queued))
	}
	for _, skip := range result.Skipped {
		parts = append(parts, fmt.Sprintf("%d %s at %s", skip.Count, skip.Code, skip.First))
	}
	return strings.Join(parts, "; ")
}

func expect(t *testing.T, text string, options Options, want string) {
	t.Helper()
	if result, err := read(text, options); err != nil || summary(result) != want {
		t.Errorf("%q\n got %s, %v\nwant %s", text, summary(result), err, want)
	}
}

func TestSamples(t *testing.T) {
	const plain = "build 2025-03-04T09:15:00 312.5 true; build 2025-03-14T13:40:10 1298.25 false; " +
		"nightly tests 2025-07-25T22:05:30 4410 true"
	const rerun = "CI 2025-03-04T11:00:00 300 true github-9003-2; "
	for name, want := range map[string]string{
		"runs.csv":          plain,
		"runs.json":         plain,
		"timesheet.csv":     "render 2025-03-04T09:15:00 1800 true; render 2025-03-14T23:50:00 1200 false; 1 cancelled at line 4",
		"gh-run-list.json":  rerun + "CI queued=true; CI queued=false; 1 cancelled at record 4; 1 late_end at record 5",
		"github-pages.json": rerun + "Docs 2025-03-03T09:00:00 600 false github-9000-1",
		"jenkins.json": "web shop/deploy 2025-03-04T09:20:00.5 61.337 false jenkins-12-1741080000500; " +
			"deploy queued=false; 1 cancelled at record 3",
		"joblog.tsv":         "default 2025-03-04T09:20:00.25 12.125 true; default 2025-03-04T09:20:00.125 101.5 false",
		"nextflow-trace.txt": "ALIGN 2025-03-04T09:15:00.5 7411 true; INDEX 2025-03-04T12:00:00 0.337 false",
		"sacct.txt":          "train 2025-03-04T09:15:00 93784 false; train queued=true; 1 job_step at line 3; 1 cancelled at line 4",
	} {
		data, err := os.ReadFile(samples + name)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, string(data), Options{}, want)
	}
}

const oneRun = "default 2025-03-14T13:05:00 90 true"

func TestSpellingsOfOneRun(t *testing.T) {
	for _, start := range []string{
		"2025-03-14 13:05", "2025/3/14 1:05:00 PM", "14.03.2025 13:05", "3/14/25 1:05pm", "14-Mar-2025 13:05",
		"March 14th, 2025 at 1:05 p.m.",
		"Fri Mar 14 13:05:00 UTC 2025", "Fri, 14 Mar 2025 09:05:00 -0400", "2025-03-14 18:35:00+05:30", "2025-03-14 14:05:00 GMT+1",
		"1741957500", "1741957500000", "1.7419575e9", "1,741,957,500",
	} {
		expect(t, "start\tseconds\n"+start+"\t90", Options{}, oneRun)
	}
	for _, length := range []string{
		"90s", "1m30s", "1.5 min", "1,5 minutes", "0:01:30", "01:30.0", "PT1M30S", "0 days 00:01:30", "0-00:01:30", "9e1", "90000ms",
	} {
		expect(t, "start\tduration\n1741957500\t"+length, Options{}, oneRun)
	}
	for _, text := range []string{
		"\uFEFFsep=;\rMy runs\r\r Start Time ;Duration (min);\r;;\r1741957500;1,5;\r",
		"```\n| start | seconds |\n|---|---|\n| 1741957500 | 90 |\n```\n",
		"start,duration\n,ms\n1741957500,90000\nstart,duration\n",
		"id,start,end,duration\n7,1741957500,1741957590,90000\n",
		"finished_at,elapsed,exit_code\n1741957590,90,0\n",
		`start, note, duration, failed` + "\n" + `1741957500, "a, ""b""` + "\n" + `c", 90, no`,
		`{"data":{"runs":[{"startedAt":1741957500,"durationMs":"90000","data":{"start":1}}]}}`,
		`[{"runs":[]},{"runs":[{"start":1741957500,"end":1741957590,"result":"ok"}]}]`,
	} {
		expect(t, text, Options{}, oneRun)
	}
}

func TestLaterRowsSettleEarlierOnes(t *testing.T) {
	expect(t, "start;seconds\n01/02/2025 10:00;1.234\n13/02/2025 10:00;5\n02/03/2025 10:00;2,5", Options{},
		"default 2025-02-01T10:00:00 1234 true; default 2025-02-13T10:00:00 5 true; default 2025-03-02T10:00:00 2.5 true")
}

func TestOptions(t *testing.T) {
	const text = "kind;When;spent;good;hunch\na;01/02/2025 10:00;1.500;no;2\n;01/02/2025 11:00;2;yes;"
	options := Options{
		LaneColumn: "kind", StartColumn: "when", DurationColumn: "spent", OutcomeColumn: "good", GuessColumn: "hunch",
		DurationUnit: "m", DateOrder: "mdy", DecimalMark: "point", LanePrefix: "x/", DefaultLane: "rest",
	}
	expect(t, text, options, "x/a 2025-01-02T10:00:00 90 false; x/rest 2025-01-02T11:00:00 120 true")
	options.Lane, options.OutcomeColumn = "all", "none"
	expect(t, text, options, "x/all 2025-01-02T10:00:00 90 true; x/all 2025-01-02T11:00:00 120 true")
	if result, _ := read(text, options); result.Runs[0].GuessSeconds != 120 {
		t.Errorf("guess = %v, want 120", result.Runs[0].GuessSeconds)
	}
}

func TestSkips(t *testing.T) {
	expect(t, "start,seconds,result\n1741957500,90,ok\n1741957500,n/a,ok\n1741957500,-1,ok\n"+
		"1900000000,1,ok\n1741957500,1,\nTotal,91,", Options{},
		oneRun+"; 1 no_duration at line 3; 1 no_outcome at line 6; 1 no_start at line 7; 1 negative_duration at line 4; 1 future at line 5")
	expect(t, `[{"databaseId":1,"attempt":2,"conclusion":"success","createdAt":1741957500,"updatedAt":1741959500}]`, Options{},
		"1 untimed_rerun at record 1")
	expect(t, `{"databaseId":7.0,"attempt":1.0,"conclusion":"success","createdAt":1741957500,"updatedAt":1741957590}`, Options{},
		oneRun+" github-7-1")
	expect(t, `[]`, Options{}, "")
}

func TestZoneOfTimesWithoutOne(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"start,seconds\n2025-03-14 09:05,90",
		"start,seconds\n2025-03-14 09:05 EDT,90",
		"Start (UTC),seconds\n2025-03-14 13:05,90",
	} {
		if result, err := Read(strings.NewReader(text), Options{}, today(), zone); err != nil || summary(result) != oneRun {
			t.Errorf("%q: %s, %v", text, summary(result), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	const head = "start,duration\n"
	for text, want := range map[string]string{
		" \n":                       "empty",
		"PK\x03\x04\x00":            "not UTF-8 text",
		"a,b\n1,2":                  "runs need the time",
		"start,b\n1,2":              "duration_column",
		"start,duration,duration\n": "two columns",
		head + "01/02/2025,5": `line 2, column "start": "01/02/2025" may have the day or the month first; ` +
			`say which with date_order`,
		head + "25-03-04,5":                  "date_order",
		head + "13/02/2025,5\n02/13/2025,5":  "does not fit the order dmy",
		head + "2025-02-30,5":                "not a time",
		head + "2025-02-03 10:00 CET,5":      "offset",
		head + "45730.5,5":                   "day number",
		head + `1741957500,"1,234"`:          "decimal_mark",
		head + "1741957500,12,5":             "3 cells",
		head + "1741957500,1:30":             "duration_unit",
		head + "1741957500,about 5":          "not a duration",
		head + "1741957500,\"5\n1,2\n":       "line 2: it opens a quote",
		"start;duration\n1741957500;1.234":   "decimal_mark",
		"start,seconds,status\n1.7e9,5,0":    "exit_code",
		"start,seconds,status\n1.7e9,5,meh":  "not a known outcome",
		"lane,start,seconds\nb\xe9b,1.7e9,5": "not UTF-8",
		`[{"start":1741957500,"seconds":5},`: "cut off",
		`[{"start":1741957500,"seconds":5}`:  "cut off",
		`[{"start":1.7e9,"seconds":5},]`:     "trailing comma",
		"{\n \"a\": [\n  1,\n  NaN\n ]\n}":   "on line 4",
		"// runs\n[{\"start\":1}]":           "JSON must begin",
		`[[1741957500,5]]`:                   "bare value",
		`{"message":"Not Found"}`:            "runs need the time",
	} {
		if _, err := read(text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var errs []error
	for _, text := range []string{
		strings.Repeat("[", 100),
		strings.Repeat("a", syntax.MaxRowBytes+1),
		`{"a":"` + strings.Repeat("a", 3*syntax.MaxValueBytes),
	} {
		_, err := read(text, Options{})
		errs = append(errs, err)
	}
	for i, err := range errs {
		if refusal, ok := errors.AsType[*request.Error](err); !ok || refusal.Code != request.LimitExceeded {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestRealFiles(t *testing.T) {
	const folder = "../../../../shared/imports/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("no real files here")
	}
	for name, want := range map[string]string{ // records, runs, successes, and the first run's start and duration
		"gh-run-list.json":              "8 5 2 1760000806 442",
		"github-workflow-runs.json":     "30 11 10 1665354851 38",
		"jenkins-job.json":              "32 32 20 1458874078.582 3177.872",
		"parallel-joblog.tsv":           "40 40 40 1567024804.666 102.564",
		"nextflow-trace.txt":            "53 53 53 1787230775.587 7.7",
		"sacct.txt":                     "3 1 1 1768505616 778",
		"spreadsheet.csv":               "200 200 200 1351516320 420",
		"gh-run-list-utf16-no-end.json": "updatedAt",
	} {
		data, err := os.ReadFile(folder + name)
		if err != nil {
			t.Fatal(err)
		}
		result, err := read(string(data), Options{})
		got, successes := fmt.Sprint(err), 0
		for _, run := range result.Runs {
			if run.Success {
				successes++
			}
		}
		if len(result.Runs) > 0 {
			got = fmt.Sprintf("%d %d %d %s %v", result.Rows, len(result.Runs), successes,
				parse.FormatExact(float64(result.Runs[0].StartedAt)), result.Runs[0].DurationSeconds)
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

package runfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/syntax"
)

// reading gives a line for each run, unfinished run and kind of skip. A report's own batch shows as "report".
func reading(result Result) string {
	var lines []string
	add := func(lane, item, batch string, rest ...any) {
		if strings.HasPrefix(batch, "junit-") || strings.HasPrefix(batch, "gotest-") || strings.HasPrefix(batch, "trace-") {
			batch = "report"
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s|%s|%s %s", lane, item, batch, fmt.Sprintln(rest...))))
	}
	for _, run := range result.Runs {
		start := run.StartedAt.Time().Round(time.Millisecond).Format("15:04:05.999")
		add(run.Lane, run.Item, run.Batch, start, run.DurationSeconds, run.Success, run.Tags)
	}
	for _, run := range result.Running {
		add(run.Lane, run.Item, run.Batch, map[bool]string{true: "queued", false: "running"}[run.Queued])
	}
	for _, skip := range result.Skipped {
		lines = append(lines, fmt.Sprint(skip.Count, " ", skip.Code))
	}
	return strings.Join(lines, "\n")
}

func expectReading(t *testing.T, text string, want ...string) Result {
	t.Helper()
	result := mustRead(t, text, Options{})
	if got := reading(result); got != strings.Join(want, "\n") {
		t.Errorf("%.300q\ngot\n%s\nwant\n%s", text, got, strings.Join(want, "\n"))
	}
	return result
}

func expectNote(t *testing.T, result Result, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(result.Notes, "\n"), want) {
		t.Errorf("no note says %q: %q", want, result.Notes)
	}
}

func expectRefusal(t *testing.T, text, want string) {
	t.Helper()
	if _, err := read(text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.100q: got %v, want %q", text, err, want)
	}
}

func TestToolsSamples(t *testing.T) {
	const slurmTags = ` {"cpus":4,"limit":1800}`
	for name, want := range map[string][]string{
		"junit-pytest.xml": {
			`pytest|tests.test_cart::test_adds[a/b]|report 09:15:00.25 12.5 true {"host":"ci-1"}`,
			`pytest|tests.test_cart::test_pays|report 09:15:12.75 60.25 false {"host":"ci-1"}`,
			`pytest|tests.test_shop::test_pays|report 09:16:13 2 false {"host":"ci-1"}`, "1 never_ran"},
		"junit-surefire.xml": {
			"shop.CartTest|shop.CartTest::restocks|report 23:38:55.5 1260 true",
			"shop.CartTest|shop.CartTest::pays|report 23:59:55.5 4.5 false", "2 untimed_attempt"},
		"junit-playwright.xml": {
			`cart.spec.ts|cart.spec.ts::cart › adds|report 09:15:00.5 20.25 true {"host":"chromium"}`,
			`cart.spec.ts|cart.spec.ts::cart › adds|report 09:15:00.5 30 false {"host":"firefox"}`},
		"sacct-fixed-width.txt": {
			"fit a b|| 09:15:00 600 true", "assemble_+|| 09:15:00 871384 false", "align|100|12345678 09:15:00 600 false",
			"align|7|604 queued", "align|8|604 queued", "2 job_step", "1 cancelled"},
		"sacct.json": {
			"fit|| 09:15:00 600 true" + slurmTags, "fit|0|701 09:20:00 120 false" + slurmTags,
			"fit|1|701 running", "fit|2|701 queued", "fit|4|701 queued", "1 requeued"},
		"gitlab-jobs.json": {
			`lint|lint|60 09:17:00 61.5 true {"branch":"main","stage":"check"}`,
			`lint|lint|60 09:15:00.5 30.25 false {"branch":"main","stage":"check"}`,
			"pack|pack|60 queued", "test 2/2|test 2/2|60 running", "1 never_ran", "1 cancelled"},
		"gitlab-pipelines.json": {`default|| 08:00:00 450 false {"branch":"main"}`, "default|| running"},
		"circleci.json": {
			`test|test|w-8 09:15:00 90 true {"branch":"main"}`, `test|test|w-7 09:00:00 4.5 false {"branch":"main"}`,
			"test|test|w-9 queued", "1 never_ran"},
	} {
		t.Run(name, func(t *testing.T) {
			text := sample(t, name)
			whole := expectReading(t, text, want...)
			log, err := NewLog(Options{}, today(), time.UTC, false)
			if err != nil {
				t.Fatal(err)
			}
			for piece := range slices.Chunk([]byte(text), 7) {
				if _, err := log.Write(piece); err != nil {
					t.Fatal(err)
				}
			}
			if state := log.State(today()); len(state.Runs) != len(whole.Runs) || state.Doubt != nil || log.Close() != nil {
				t.Errorf("followed, it has %d of %d runs: %v", len(state.Runs), len(whole.Runs), state.Doubt)
			}
		})
	}
}

func suite(attributes string, cases ...string) string {
	return `<testsuite timestamp="2025-03-04T09:00:00" ` + attributes + ">" + strings.Join(cases, "\n") + "</testsuite>\n"
}

func test(name, seconds string, children ...string) string {
	return fmt.Sprintf(`<testcase name="%s" time="%s">%s</testcase>`, name, seconds, strings.Join(children, ""))
}

func TestJUnitWriters(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"an entity in a failure": {suite(`name="unit"`, test("adds", "12.5", "<failure>wanted &lt;2&gt;</failure>")),
			[]string{"unit|adds|report 09:00:00 12.5 false"}},
		"nested suites": {"<testsuites>" + suite(`name="all"`, `<testsuite name="inner">`+test("a", "5")+"</testsuite>", test("b", "1")) +
			`<testsuite name="undated">` + test("c", "2") + "</testsuite></testsuites>",
			[]string{"all|a|report 09:00:00 5 true", "all|b|report 09:00:05 1 true", "undated|c|report 09:00:00 2 true"}},
		"tests side by side": {suite(`name="s" time="60"`, test("a", "50"), test("b", "10"), test("c", "55")),
			[]string{"s|a|report 09:00:00 50 true", "s|b|report 09:00:50 10 true", "s|c|report 09:00:00 55 true"}},
		"decimal commas": {suite(`name="s"`, test("a", "1,250"), test("b", "0,5")),
			[]string{"s|a|report 09:00:00 1.25 true", "s|b|report 09:00:01.25 0.5 true"}},
		"pytest's reruns and teardown": {suite(`name="pytest"`, test("a", "1"), test("a", "2"),
			test("b", "3", "<failure/>"), test("b", "0", `<error message="failed on teardown with x"/>`)),
			[]string{"pytest|a|report 09:00:00 1 false", "pytest|a|report 09:00:01 2 true", "pytest|b|report 09:00:03 3 false"}},
		"Gradle's retries": {suite(`name="s"`, test("a()", "1", "<failure/>"), test("a()", "2")),
			[]string{"s|a()|report 09:00:00 1 false", "s|a()|report 09:00:01 2 true"}},
		"an attempt with a time": {suite(`name="s"`, test("a", "2", `<flakyFailure time="7"/>`)),
			[]string{"s|a|report 09:00:00 7 false", "s|a|report 09:00:07 2 true"}},
		"Go's subtests": {suite(`name="p"`, test("TestA/x", "4"), test("TestA", "5"), test("GET /a", "1")),
			[]string{"p|TestA|report 09:00:00 5 true", "p|GET /a|report 09:00:05 1 true", "1 subtest"}},
		"a status in place of a child": {suite(`name="s"`, `<testcase name="a" time="0" status="notrun"/>`,
			`<testcase name="b" time="1" status="fail" timestamp="2025-03-04T10:00:00"/>`, `<testcase name="c" status="run"/>`),
			[]string{"s|b|report 10:00:00 1 false", "1 never_ran", "1 no_duration"}},
		"colour codes and one odd time": {suite(`name="s"`, test("a", "1", "<system-out>\x1b[1m a & b</system-out>"), test("b", "soon")),
			[]string{"s|a|report 09:00:00 1 true", "1 unreadable"}},
		"entities stay text": {`<!DOCTYPE t [<!ENTITY a "aaa"><!ENTITY b SYSTEM "notes.txt">]>` + suite(`name="s"`, test("&a;&b;", "1")),
			[]string{"s|&a;&b;|report 09:00:00 1 true"}},
		"no tests": {`<?xml version="1.0"?><testsuites/>`, nil},
	} {
		t.Run(name, func(t *testing.T) { expectReading(t, c.text, c.want...) })
	}
}

func TestJUnitEncodings(t *testing.T) {
	report := suite(`name="café"`, test("crème", "1"))
	latin, _ := charmap.ISO8859_1.NewEncoder().String(`<?xml version='1.0' encoding='ISO-8859-1'?>` + report)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + report)
	for _, text := range []string{latin, wide, "\uFEFF\n" + report} {
		expectReading(t, text, "café|crème|report 09:00:00 1 true")
	}
}

func TestWindows1252IsTheLibrarys(t *testing.T) {
	all := make([]byte, 10_000)
	for i := range all {
		all[i] = byte(i)
	}
	want, _ := charmap.Windows1252.NewDecoder().Bytes(all)
	if got, _, err := transform.Bytes(syntax.Windows1252{}, all); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.300q, %v", got, err)
	}
}

func TestJestsTimesAreUTC(t *testing.T) {
	west := time.FixedZone("west", -5*3600)
	for root, want := range map[string]string{"jest tests": "09:00:00", "other": "14:00:00"} {
		text := `<testsuites name="` + root + `">` + suite(`name="s"`, test("a", "1")) + "</testsuites>"
		result, err := Read(strings.NewReader(text), Options{}, today(), west)
		if err != nil || reading(result) != "s|a|report "+want+" 1 true" {
			t.Error(root, reading(result), err)
		}
	}
}

func TestAnUndatedReportKeepsItsIDs(t *testing.T) {
	text := sample(t, "junit-surefire.xml")
	first := mustRead(t, text, Options{})
	expectNote(t, first, "no timestamp")
	later, err := Read(strings.NewReader(text), Options{}, today().AddDate(0, 0, 1), time.UTC)
	if err != nil || later.Runs[0].ID != first.Runs[0].ID || first.Runs[0].ID == first.Runs[1].ID {
		t.Error(first.Runs, later.Runs, err)
	}
	if other := mustRead(t, strings.Replace(text, `"4.5"`, `"4.6"`, 1), Options{}); other.Runs[0].ID == first.Runs[0].ID {
		t.Error("another report has the same ID")
	}
}

func TestReportsAreOneBatchUntilATestComesAgain(t *testing.T) {
	const head = `<?xml version="1.0"?>`
	text := head + suite(`name="A"`, test("a", "1")) + head + suite(`name="B"`, test("a", "1")) + head + suite(`name="A"`, test("a", "2"))
	runs := mustRead(t, text, Options{}).Runs
	if len(runs) != 3 || runs[0].Batch != runs[1].Batch || runs[1].Batch == runs[2].Batch {
		t.Error(runs)
	}
}

func BenchmarkJUnit(b *testing.B) {
	cases := make([]string, 50_000)
	for i := range cases {
		cases[i] = test(fmt.Sprint("test_", i), "0.25")
	}
	text := suite(`name="s"`, cases...)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := read(text, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestXMLRefusals(t *testing.T) {
	whole := suite(`name="s"`, test("a", "1"))
	for text, want := range map[string]string{
		whole[:len(whole)-5]:                                             "cut off",
		"<testsuite><testcase></testsuite>":                              "end tag",
		"<!DOCTYPE html><html></html>":                                   "have the test runner write a JUnit report",
		"Results:\n" + whole:                                             "XML must begin the file",
		strings.Repeat("<testsuite>", 101):                               "nested more than 100",
		suite(`name="s"`, test("a", "1,234")):                            "decimal_mark",
		`<testsuite timestamp="then">` + test("a", "1") + "</testsuite>": `"then" is not a time`,
	} {
		expectRefusal(t, text, want)
	}
}

func TestSlurmStates(t *testing.T) {
	const head, done = "JobID|JobName|Start|Elapsed|State\n", "1|fit|2025-03-04T09:00:00|00:10:00|COMPLETED\n"
	for state, want := range map[string]string{
		"REQUEUED": "1 requeued", "RESIZING": "1 resizing", "REQUEUE_H+": "1 requeued", "CANCELLED by 7": "1 cancelled",
		"PREEMPTED": "1 cancelled", "BOOT_FAIL": "1 never_ran", "STAGE_OUT": "fit|| running", "CONFIGURI+": "fit|| running",
		"NODE_FAIL": "fit|| 10:00:00 300 false", "COMPLE+": "1 unreadable", "MELTED": "1 unreadable",
	} {
		result := expectReading(t, head+done+"2|fit|2025-03-04T10:00:00|00:05:00|"+state, "fit|| 09:00:00 600 true", want)
		if parse.Among(" REQUEUED RESIZING MELTED ", state) && !strings.Contains(result.Skipped[0].Reason, state) {
			t.Errorf("%s is not named in %q", state, result.Skipped[0].Reason)
		}
	}
}

func TestFixedWidthSacct(t *testing.T) {
	const head = "" +
		"JobID           JobName               Start    Elapsed      State \n" +
		"------------ ---------- ------------------- ---------- ---------- \n"
	const done = "701               align 2025-03-04T09:00:00   00:10:00  COMPLETED \n"
	const run = "align|| 09:00:00 600 true"
	expectReading(t, "$ sacct\n"+head+done+"\n"+head, run)
	expectReading(t, head+strings.Join(strings.Fields(done), " "), run)
	expectReading(t, head+done+"702 two words 2025-03-04T09:00:00 00:10:00 COMPLETED\n", run, "1 unreadable")
	expectReading(t, head+done+"12345678_10+        bwa 2025-03-04T09:00:00   00:10:00  COMPLETED \n"+
		"12345678_10+      batch 2025-03-04T09:00:00   00:10:00  COMPLETED \n", run, "1 cut_id", "1 job_step")
	cut := expectReading(t, head+"12345678_[1+ align_all+             Unknown   00:00:00    PENDING \n", "align_all+||12345678 queued")
	expectNote(t, cut, "counts as one")
	expectNote(t, cut, "cut short, so several jobs may share a lane")

	expectRefusal(t, strings.Replace(head, "State", "State extra", 1)+done, "does not line up")
	expectRefusal(t, "\x1b[1m"+head+done, "without colours")

	const advice = "sacct -P -o JobID,JobName,Start,Elapsed,State"
	expectRefusal(t, "JobID JobName AllocCPUS State ExitCode\n----- ------- --------- ----- --------\n", advice)
	expectRefusal(t, "JobID JobIDRaw JobName MaxRSS Elapsed State\n----- -------- ------- ------ ------- -----\n", advice)
}

func TestSlurmJSONOfEachVersion(t *testing.T) {
	const table = "JobID|JobName|Start|Elapsed|State\n7_3|fit|2025-03-04T09:15:00|00:10:00|FAILED"
	id := mustRead(t, table, Options{}).Runs[0].ID
	for _, fields := range []string{
		`"state":{"current":"FAILED"},"array":{"job_id":7,"task":null,"task_id":3},"time":{"start":1741079700,"elapsed":600,"limit":30}`,
		`"state":{"current":["FAILED"]},"array":{"job_id":7,"task":"","task_id":{"set":true,"number":3}},` +
			`"time":{"start":{"set":true,"number":1741079700},"end":1741080300,"limit":{"set":true,"infinite":false,"number":30}}`,
	} {
		result := expectReading(t, `{"meta":{},"jobs":[{"job_id":9,"name":"fit",`+fields+`}]}`, `fit|3|7 09:15:00 600 false {"limit":1800}`)
		if result.Runs[0].ID != id {
			t.Errorf("the ID is %s, and in a table %s", result.Runs[0].ID, id)
		}
	}
}

func TestATableWithSlurmsJSONNamesIsAnyTable(t *testing.T) {
	expectReading(t, "job_id,name,state,time,runtime_ms\n1,fit,ok,1741079700,5000", "fit|| 09:15:00 5 true")
}

func TestNextflowWithChosenFields(t *testing.T) {
	expectReading(t, "name\tstatus\tsubmit\tduration\trealtime\nTRIM (a)\tCOMPLETED\t1741079700000\t42000\t40000",
		`TRIM|TRIM (a)|report 09:15:00 42 true {"process":"TRIM"}`)
}

func TestAWorkflowKeepsOneLane(t *testing.T) {
	// Each run is its file, event, name and title.
	for want, runs := range map[string][]string{
		"CI CI":             {"ci.yml push CI fix", "ci.yml schedule CI CI"},
		"Ship Ship":         {"ship.yml schedule Ship Ship", "ship.yml schedule Ship Ship"},
		"Old New":           {"ci.yml push Old fix", "ci.yml push New fix"},
		"ship.yml ship.yml": {"ship.yml workflow_dispatch v1 v1", "ship.yml workflow_dispatch v2 v2"},
		"a.yml b.yml":       {"a.yml push fix fix", "b.yml@main push fix fix"},
		"Ship Ship Ship":    {"ship.yml workflow_dispatch v1 v1", "ship.yml push Ship fix", "ship.yml workflow_dispatch v2 v2"},
	} {
		var text string
		for i, run := range runs {
			f := strings.Fields(run)
			text += fmt.Sprintf(`{"id":%d,"path":".github/workflows/%s","event":%q,"name":%q,"display_title":%q,`,
				i, f[0], f[1], f[2], f[3]) +
				`"conclusion":"success","run_attempt":1,"run_started_at":1741079700,"updated_at":1741079760}`
		}
		var lanes []string
		for _, run := range mustRead(t, text, Options{}).Runs {
			lanes = append(lanes, run.Lane)
		}
		if got := strings.Join(lanes, " "); got != want {
			t.Errorf("%q: got %s, want %s", runs, got, want)
		}
	}
}

func TestAGitHubJobCountsOnce(t *testing.T) {
	page := func(id, attempt int, runner string) string {
		return fmt.Sprintf(`{"jobs":[{"id":%d,"run_id":9,"run_attempt":%d,"runner_name":%q,"name":"test","conclusion":"success",`+
			`"started_at":1741079700,"completed_at":1741079760}]}`, id, attempt, runner)
	}
	const run = "test|test|9 09:15:00 60 true"
	expectReading(t, page(1, 1, "a")+page(2, 1, "b")+page(2, 1, "b")+page(3, 2, "a"), run, run, "2 repeated")
}

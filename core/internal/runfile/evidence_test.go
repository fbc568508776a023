package runfile

import (
	"slices"
	"strings"
	"testing"
)

func TestAFullColumnBeatsAHollowOne(t *testing.T) {
	const success, failure = "2025-03-14T13:05:00 90 true", "2025-03-14T13:05:00 90 false"
	for text, want := range map[string]string{
		sample(t, "others/toggl.csv"): "Garden 2026-03-02T09:00:00 3600 true; Taxes 2026-03-02T11:00:00 600 true",

		"job,name,start,seconds\n,a,1741957500,90\nx,a,1741957500,90\n,a,1741957500,90": strings.Repeat("a "+success+"; ", 2) + "a " +
			success,
		"job,name,start,seconds\nx,a,1741957500,90\n,a,1741957500,90": "x " + success + "; default " + success,

		"job,task,name,start,seconds\n,-,a,1741957500,90":                            "a " + success,
		`{"job":{"id":1},"name":"a","start":1741957500,"seconds":90}`:                "a " + success,
		"project,start,seconds\na,1741957500,90":                                     oneRun,
		"started_at,timestamp,seconds\n,1741957500,90":                               oneRun,
		"start,ended_at,finished\n1741957500,,1741957590":                            oneRun,
		"start,duration,elapsed_ms\n1741957500,,90000":                               oneRun,
		"start,seconds,failed,outcome\n1741957500,90,,ok\n1741957500,90,true,":       oneRun + "; default " + failure,
		"start,seconds,status,exit_code\n1741957500,90,done,0\n1741957500,90,done,2": oneRun + "; default " + failure,
		"start,seconds,passed,status\n1741957500,90,12,failed":                       "default " + failure,
		`{"status":"failed","data":{"start":1741957500,"end":1741957590}}`:           "default " + failure,
		`{"builds":[{"start":1741957500,"end":1741957590,"jobs":[{"id":5}]}]}`:       oneRun,
		"start,seconds,note\n1741957500,90,error\n1741957500,90,slow disk":           oneRun + "; " + oneRun,
	} {
		expect(t, text, Options{}, want)
	}
}

func TestAHollowColumnIsAQuestionWhereTheFileCannotBeReadAgain(t *testing.T) {
	const head, row = "job,name,start,seconds,note\n", ",a,1741957500,90,"
	_, err := read(head+strings.Repeat(row+strings.Repeat("x", 100_000)+"\n", 50), Options{})
	for _, err := range []error{err, logOf(t, head+row+"\n").State(today()).Doubt} {
		if err == nil || !strings.HasSuffix(err.Error(), `where "name" is not; say which gives the lane with lane_column`) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLengthsFromCreationAreSaidToHoldTheWait(t *testing.T) {
	saysSo := func(note string) bool { return strings.Contains(note, "hold the wait") }
	if result := mustRead(t, sample(t, "others/tickets.csv"), Options{EndColumn: "Resolved"}); !slices.ContainsFunc(result.Notes, saysSo) {
		t.Error(result.Notes)
	}
	if result := mustRead(t, sample(t, "others/buildkite.json"), Options{}); slices.ContainsFunc(result.Notes, saysSo) {
		t.Error(result.Notes)
	}
}

func TestARunIsKnownByItsIdentity(t *testing.T) {
	for header, rows := range map[string][2]string{
		"task_id\thash\tname\tstatus\tsubmit\tduration\n": {
			"7\tab/7\tTRIM\tCACHED\t2025-03-04 09:00:00\t10m\n", "8\tab/8\tTRIM\tCACHED\t2025-03-04 09:00:00\t10m\n"},
		"JobID|JobName|Start|Elapsed|State\n": {
			"7_1|fit|2025-03-04T09:00:00|00:10:00|COMPLETED\n", "7_2|fit|2025-03-04T09:00:00|00:10:00|COMPLETED\n"},
		joblogHeader: {"1\t:\t1741080000\t5\t0\t0\t0\t0\ta\n", "2\t:\t1741080000\t5\t0\t0\t0\t0\ta\n"},
	} {
		result := mustRead(t, header+rows[0]+rows[1]+rows[0]+rows[0], Options{})
		if len(result.Runs) != 2 || !strings.HasSuffix(summary(result), "2 repeated at line 4") {
			t.Fatalf("%q: %s", header, summary(result))
		}
		if alone := mustRead(t, header+rows[1], Options{}).Runs[0]; alone.ID != result.Runs[1].ID || alone.ID == result.Runs[0].ID {
			t.Errorf("%q: IDs %q and %+v", header, alone.ID, result.Runs)
		}
	}
}

func TestColumnsReachNestedKeys(t *testing.T) {
	const both = "2026-03-02T09:00:00 90 true; %s 2026-03-02T09:02:00 600 false"
	twoRuns := func(lane string) string { return lane + " " + strings.Replace(both, "%s", lane, 1) }
	for _, test := range []struct {
		file    string
		options Options
		want    string
	}{
		{"dbt.json", Options{LaneColumn: "unique_id", StartColumn: "timing.started_at"}, "model.shop.orders 2026-03-02T09:00:00 12.5 true"},
		{"dbt.json", Options{StartColumn: ".results[].timing[0].started_at"}, "default 2026-03-02T09:00:00 12.5 true"},
		{"airflow.json", Options{LaneColumn: "dag_id"}, twoRuns("sales")},
		{"airflow.json", Options{LaneColumn: "task_instances.dag_id"}, twoRuns("sales")},
		{"azure.json", Options{LaneColumn: "definition.name"}, twoRuns("web")},
		{"azure.json", Options{LaneColumn: "value.Definition.Name"}, twoRuns("web")},
		{"buildkite.json", Options{LaneColumn: "pipeline.slug"}, twoRuns("web")},
		{"argo.json", Options{LaneColumn: "metadata.labels.workflows.argoproj.io/workflow-template",
			StartColumn: "status.startedAt", EndColumn: "status.finishedAt", OutcomeColumn: "status.phase"}, twoRuns("train")},
		{
			"graphql.json", Options{StartColumn: "node.startedAt", EndColumn: "node.finishedAt", OutcomeColumn: "node.state"},
			twoRuns("default"),
		},
		{
			"pbs.json", Options{StartColumn: "stime", DurationColumn: "resources_used.walltime", OutcomeColumn: "Exit_status"},
			twoRuns("fit"),
		},
	} {
		expect(t, sample(t, "others/"+test.file), test.options, test.want)
	}
	const steps = `[{"steps":[{"from":1741957500,"to":1741957510},{"from":1741957510,"to":1741957590}],"on":{"cpus":4,"os":"mac"}}]`
	options := Options{StartColumn: "steps.from", EndColumn: "steps.to", TagColumn: "on.cpus", ItemColumn: "on.os"}
	if result := mustRead(t, steps, options); summary(result) != oneRun || names(result) != `default|mac||{"on.cpus":4}` {
		t.Error(summary(result), names(result))
	}
}

func expectRefusalWith(t *testing.T, text string, options Options, want string) {
	t.Helper()
	if _, err := read(text, options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q: got %v, want %q", text, err, want)
	}
}

func TestAStepThatASpreadsheetGaveItsJobsID(t *testing.T) {
	const head, job = "JobID,JobName,Start,Elapsed,State\n701,a,3/2/2026 9:00,0:10:00,", "a 2026-03-02T09:00:00 600 "
	for rows, want := range map[string]string{
		"COMPLETED\n701,python,3/2/2026 9:00,0:09:00,COMPLETED":                  job + "true; 1 job_step at line 3",
		"COMPLETED\n701,a,3/2/2026 9:01,0:09:00,COMPLETED":                       job + "true; 1 job_step at line 3",
		"CANCELLED\n701.batch,batch,,,\n701,python,3/2/2026 9:00,0:09:00,FAILED": "1 cancelled at line 2; 2 job_step at line 3",
		"NODE_FAIL\n701,a,3/2/2026 9:15,0:09:00,COMPLETED":                       job + "false; a 2026-03-02T09:15:00 540 true",
	} {
		expect(t, head+rows, Options{DateOrder: "mdy"}, want)
	}
}

func TestATimeThatASpreadsheetRounded(t *testing.T) {
	for _, text := range []string{
		"job,start,duration\nA,1.77244E+12,60",
		"end;seconds\n1,77E+09;60",
		"task_id,hash,name,status,submit,duration\n1,ab/1,A,COMPLETED,1.77244E+12,60000",
	} {
		expectRefusal(t, text, "rounded to a few digits, as by a spreadsheet")
	}
	expect(t, "start,seconds\n1.741957500000E+12,90\n1.7419575e9,90", Options{}, oneRun+"; "+oneRun)
}

func TestATestCannotFarOutlastItsSuite(t *testing.T) {
	const cases = `<testcase name="a" time="1000"/><testcase name="b" time="2000"/></testsuite>`
	for _, suite := range []string{`<testsuite time="3">`, `<testsuite time="3" timestamp="2026-03-02T09:00:00">`} {
		runs := follow(t, suite+cases, map[string]string{"duration_unit": "ms"}).Runs
		if len(runs) != 2 || runs[0].DurationSeconds != 1 || runs[1].DurationSeconds != 2 {
			t.Errorf("%s: %+v", suite, runs)
		}
	}
	mustRead(t, `<testsuite time="3">`+cases, Options{DurationUnit: "s"})
	mustRead(t, `<testsuite time="2001">`+cases, Options{})
	mustRead(t, `<testsuite time="0">`+cases, Options{})
}

func TestTheEndSettlesHoursOrMinutes(t *testing.T) {
	const head, run = "job,start,end,duration\n", "A 2026-03-02T09:00:00 "
	const hours, minutes = "A,2026-03-02 09:00,2026-03-02 10:30,1:30\n", "A,2026-03-02 09:00,2026-03-02 09:01:30,1:30\n"
	const open = "A,2026-03-02 09:00,,0:10\n"
	expect(t, head+open+hours, Options{}, run+"600 true; "+run+"5400 true")
	expect(t, head+minutes+open, Options{}, run+"90 true; "+run+"10 true")
	expect(t, head+hours, Options{DurationUnit: "h"}, run+"5400 true")
	expectRefusal(t, head+open, "h or m")
	expectRefusalWith(t, head+hours, Options{DurationUnit: "m"}, "is hours:minutes by its start and end")
	expectRefusalWith(t, head+minutes, Options{DurationUnit: "h"}, "is minutes:seconds by its start and end")
}

func TestSacctWithNoTimesIsToldWhatToExport(t *testing.T) {
	for _, text := range []string{
		"JobID|JobName|Partition|State|ExitCode\n1|a|cpu|COMPLETED|0:0",
		"JobID|State\n1|COMPLETED",
		"JobID|Partition|Submit\n1|cpu|2026-03-02T09:00:00",
	} {
		expectRefusal(t, text, "sacct -P -o")
	}
}

func TestAStoppedRunIsReportedInTheFilesWord(t *testing.T) {
	for _, text := range []string{
		"JobID|JobName|Start|Elapsed|State\n1|a|2026-03-02T09:00:00|00:10:00|PREEMPTED",
		`{"jobs":[{"job_id":1,"name":"a","state":{"current":["PREEMPTED"]},"time":{"start":1741957500,"end":1741957590,"elapsed":90}}]}`,
	} {
		skipped := mustRead(t, text, Options{}).Skipped
		if len(skipped) != 1 || skipped[0].Code != "cancelled" || skipped[0].Reason != "PREEMPTED" {
			t.Errorf("%q: %+v", text, skipped)
		}
	}
}

func TestARawLessThanSignIsRefusedWithItsLine(t *testing.T) {
	for _, failure := range []string{`<failure message="1 < 2"/>`, `<failure>1 < 2</failure>`} {
		report := "<testsuite>\n<testcase name='a' time='1'>" + failure + "</testcase></testsuite>"
		expectRefusal(t, report, "invalid XML at line 2")
		mustRead(t, strings.Replace(report, " < ", " &lt; ", 1), Options{})
	}
}

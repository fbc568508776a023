package runfile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/eta/eta/core/internal/request"
)

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile(samples + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustRead(t *testing.T, text string, options Options) Result {
	t.Helper()
	result, err := read(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// names lists each run's lane, item, batch and tags. A log's own batch shows as "log".
func names(result Result) string {
	var parts []string
	add := func(lane, item, batch string, tags fmt.Stringer) {
		if strings.HasPrefix(batch, "joblog-") || strings.HasPrefix(batch, "trace-") {
			batch = "log"
		}
		parts = append(parts, lane+"|"+item+"|"+batch+"|"+tags.String())
	}
	for _, run := range result.Runs {
		add(run.Lane, run.Item, run.Batch, run.Tags)
	}
	for _, run := range result.Running {
		add(run.Lane, run.Item, run.Batch, run.Tags)
	}
	return strings.Join(parts, "; ")
}

func TestNamesAndTags(t *testing.T) {
	const own = "lane,started_at,duration_seconds,"
	const ownJSON = `{"lane":"a","started_at":1.7e9,"duration_seconds":5,`
	const job = `{"completedAt":"2025-03-04T11:01:05Z","conclusion":"success","databaseId":71,"name":"lint",` +
		`"startedAt":"2025-03-04T11:00:05Z","status":"completed","url":"https://git.example/o/r/actions/runs/9003/job/71"}`
	for name, test := range map[string]struct {
		text    string
		options Options
		want    string
	}{
		"joblog": {sample(t, "joblog.tsv"), Options{}, `default|"./my tool" b|log|; default|./my tool a|log|`},
		"Nextflow": {sample(t, "nextflow-trace.txt"), Options{},
			`ALIGN|ALIGN (sample 1)|log|{"process":"ALIGN"}; INDEX|INDEX|log|{"process":"INDEX"}`},
		"a tool's names turned off": {sample(t, "nextflow-trace.txt"),
			Options{ItemColumn: "none", BatchColumn: "none", TagColumn: "none"}, "ALIGN|||; INDEX|||"},
		"GitHub jobs": {sample(t, "github-jobs.json"), Options{LaneColumn: "workflow_name", TagColumn: "none"},
			"CI|lint|9003-2|; CI|test (linux)|9003-2|; CI|test (mac)|9003-2|"},
		"gh run view": {`{"attempt":1,"event":"push","headBranch":"12","jobs":[` + job + `],"workflowName":"CI"}`, Options{},
			`lint|lint|9003|{"branch":"12","event":"push"}`},
		"gh run list": {`{"conclusion":"success","createdAt":1.7e9,"updatedAt":1700000005,"event":"push","headBranch":"x"}`,
			Options{}, `default|||{"branch":"x","event":"push"}`},
		"Jenkins": {`{"number":1,"timestamp":1.7e12,"duration":5,"result":"SUCCESS","builtOn":"n1"}`, Options{},
			`default|||{"node":"n1"}`},
		"Slurm": {"JobID|JobName|Start|Elapsed|State|AllocCPUS|Timelimit\n7_1|a|1.7e9|00:05|COMPLETED|4|1-00:00:30\n" +
			"8|a|1.7e9|00:05|FAILED|2|30:00\n7_2|a|Unknown|00:00|PENDING|0|UNLIMITED", Options{},
			`a|1|7|{"cpus":4,"limit":86430}; a|||{"cpus":2,"limit":1800}; a|2|7|`},
		"Slurm's raw limit": {"JobID|JobName|Start|ElapsedRaw|State|TimelimitRaw\n8|a|1.7e9|5|FAILED|30", Options{},
			`a|||{"limit":1800}`},
		"eta's header": {own + "Item,batch,size,os,id,status,ended_at\na,1.7e9,5, x ,7,2.5,mac,3,ok,\na,1.7e9,5,none,,n/a,,4,ok,",
			Options{}, `a|x|7|{"os":"mac","size":2.5}; a|none||`},
		"ids are text": {own + "a,b,c\na,1.7e9,5,007,1234e56,12345678901234567890", Options{},
			`a|||{"a":"007","b":"1234e56","c":"12345678901234567890"}`},
		"decimal comma":  {"lane;started_at;duration_seconds;gb\na;1700000000;5;1,5", Options{}, `a|||{"gb":1.5}`},
		"chosen tags":    {own + "size,os\na,1.7e9,5,2,mac", Options{TagColumn: "OS"}, `a|||{"os":"mac"}`},
		"another header": {"task,start,seconds,item,os,tags\nt,1.7e9,5,x,mac,red", Options{}, "t|x||"},
		"flags": {"task,start,seconds,build,os,n\nt,1.7e9,5,9,mac,3",
			Options{ItemColumn: "task", BatchColumn: "build", TagColumn: "os, n"}, `t|t|9|{"n":3,"os":"mac"}`},
		"JSON keeps types": {ownJSON + `"item":12,"tags":{"v":"3"},"w":"4","n":4,"hot":true,"more":[1]}`, Options{},
			`a|12||{"hot":"true","n":4,"v":"3","w":"4"}`},
		"another program's tags": {`[{"start":1.7e9,"seconds":5,"tags":{"a":[1]},"item":{"id":1}}]`, Options{}, "default|||"},
		"a command column":       {own + "command\na,1.7e9,5,go TOKEN=abc", Options{ItemColumn: "command"}, "a|go TOKEN=***||"},
		"a command tag":          {own + "command\na,1.7e9,5,go TOKEN=abc", Options{}, `a|||{"command":"go TOKEN=***"}`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := names(mustRead(t, test.text, test.options)); got != test.want {
				t.Errorf("\n got %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestBadTagsAreNamed(t *testing.T) {
	const own = `{"lane":"a","started_at":1.7e9,"duration_seconds":5,"tags":{"a":[1]}}`
	for want, test := range map[string]struct {
		text    string
		options Options
	}{
		`record 1, line 1: tag "a" must be text or a number`: {own, Options{}},
		`tag_column: there is no column "b"`:                 {"start,seconds,a\n1.7e9,5,1", Options{TagColumn: "a,b"}},
		`item_column: there is no column "b"`:                {"start,seconds,a\n1.7e9,5,1", Options{ItemColumn: "b"}},
		`two columns are named "a"`:                          {"lane,started_at,duration_seconds,a,a\nl,1.7e9,5,1,2", Options{}},
	} {
		if _, err := read(test.text, test.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTooManyFurtherColumnsAreNoTags(t *testing.T) {
	header, row := "lane,started_at,duration_seconds", "a,1.7e9,5"
	for i := range 33 {
		header += fmt.Sprint(",c", i)
		row += ",x"
	}
	result := mustRead(t, header+"\n"+row, Options{})
	if names(result) != "a|||" || !strings.Contains(strings.Join(result.Notes, "\n"), "too many for tags") {
		t.Error(names(result), result.Notes)
	}
}

func TestALogIsOneBatch(t *testing.T) {
	const header = "Seq\tStarttime\tJobRuntime\tExitval\tCommand\n"
	const monday, tuesday = header + "1\t1741080000.1\t5\t0\ta\n", header + "1\t1741166400.1\t5\t0\ta\n"
	first := mustRead(t, monday, Options{}).Runs[0].Batch
	runs := mustRead(t, monday+"2\t1741080000.0\t9\t0\tb\n"+tuesday, Options{DefaultLane: "renamed"}).Runs
	if runs[0].Batch != first || runs[1].Batch != first {
		t.Error("the log changed its batch as it grew", first, runs)
	}
	if other := mustRead(t, tuesday, Options{}).Runs[0].Batch; other == first || runs[2].Batch != other {
		t.Error("two logs are not two batches", first, other, runs)
	}
}

func TestLongCommandsStayApart(t *testing.T) {
	row := "1.7e9,5," + strings.Repeat("é", 3000)
	runs := mustRead(t, "start,seconds,item\n"+row+"1\n"+row+"2", Options{}).Runs
	args := request.EstimateArgs{Batch: runs[0].Item}
	if err := request.Check(&args); err != nil || runs[0].Item == runs[1].Item || request.Name(runs[0].Item) != runs[0].Item {
		t.Error(err, len(runs[0].Item))
	}
}

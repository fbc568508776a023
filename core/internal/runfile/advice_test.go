package runfile

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/parse"
)

// follow answers each refusal as a user would who knows the right options, but gives only those that the
// refusal names, and of columns only those that it shows.
func follow(t *testing.T, text string, known map[string]string) Result {
	t.Helper()
	given := map[string]string{}
	for {
		var options Options
		encoded, _ := json.Marshal(given)
		if err := json.Unmarshal(encoded, &options); err != nil {
			t.Fatal(err)
		}
		result, err := read(text, options)
		refusal, refused := errors.AsType[*request.Error](err)
		if !refused {
			if len(given) < len(known) {
				t.Errorf("it asked only for %v", given)
			}
			return result
		}
		before := len(given)
		for _, part := range request.Or(refusal.Parts, nil) {
			value := known[part.Text]
			isShown := strings.Contains(refusal.Message, `"`+value+`"`) || slices.Contains(parse.Words(refusal.Message), value)
			if part.Argument && value != "" && isShown {
				given[part.Text] = value
			}
		}
		if len(given) == before {
			t.Fatalf("with %v, this leads nowhere: %v", given, err)
		}
	}
}

func TestAdviceWorksWhenFollowed(t *testing.T) {
	type options = map[string]string
	const first, second = " 2026-03-02T09:00:00 90 true; ", " 2026-03-02T09:02:00 600 "
	const oneFailure, oneFailed = "default" + first + "default" + second + "false", "default 2025-03-14T13:05:00 90 false"
	const edges = "data.pipeline.executions.edges.node."
	other := func(name string) string { return sample(t, "others/"+name) }
	for name, test := range map[string]struct {
		text  string
		known options
		want  string
	}{
		"Airflow":   {other("airflow.json"), nil, oneFailure},
		"Azure":     {other("azure.json"), nil, oneFailure},
		"Buildkite": {other("buildkite.json"), nil, oneFailure},
		"Snakemake": {other("snakemake.jsonl"), nil, "default" + first + "default" + second + "true"},
		"Harvest":   {other("harvest.csv"), nil, "Design 2026-03-02T00:00:00 5400 true; Design 2026-03-03T00:00:00 900 true"},
		"Clockify":  {other("clockify.csv"), options{"date_order": "mdy"}, "Garden" + first + "Taxes" + second + "true"},
		"dbt":       {other("dbt.json"), options{"start_column": "timing.started_at"}, "default 2026-03-02T09:00:00 12.5 true"},
		"Argo": {other("argo.json"),
			options{"start_column": "status.startedAt", "end_column": "status.finishedAt", "outcome_column": "status.phase"}, oneFailure},
		"GraphQL": {other("graphql.json"),
			options{"start_column": edges + "startedAt", "end_column": edges + "finishedAt", "outcome_column": "node.state"}, oneFailure},
		"Jira": {other("jira.json"), options{"start_column": "issues.fields.created", "end_column": "issues.fields.resolutiondate"},
			"default" + first + "default" + second + "true"},
		"PBS": {other("pbs.json"),
			options{"start_column": "Jobs.stime", "duration_column": "Jobs.resources_used.walltime", "outcome_column": "Exit_status"},
			"fit" + first + "fit" + second + "false"},
		"an envelope with a status": {`{"status":"ok","found":[{"start":1741957500,"end":1741957590}]}`,
			options{"start_column": "found.start"}, oneRun},
		"two lists": {`{"a":[{"start":1741957500,"end":1741957590}],"b":[{"start":1741957500,"end":1741957501}]}`,
			options{"start_column": "a.start"}, oneRun},
		"odd names": {
			"My runs\nvon;bis\n14.03.2025 13:05;14.03.2025 13:06:30", options{"start_column": "von", "end_column": "bis"}, oneRun,
		},
		"an odd duration":  {"start,spent\n1741957500,1m30s", options{"duration_column": "spent"}, oneRun},
		"only an end":      {"end,spent\n1741957590,90", options{"duration_column": "spent"}, oneRun},
		"a start of words": {"start,at,seconds\nmanual,1741957500,90", options{"start_column": "at"}, oneRun},
		"an odd outcome":   {"start,seconds,phase\n1741957500,90,Failed", options{"outcome_column": "phase"}, oneFailed},
		"odd words":        {"start,seconds,status\n1741957500,90,shipped it", options{"outcome_column": "none"}, oneRun},
		"no outcomes":      {"start,seconds,status\n1741957500,90,", options{"outcome_column": "none"}, oneRun},
		"minutes or hours": {"start,duration\n1741957500,1:30", options{"duration_unit": "m"}, oneRun},
		"a decimal mark":   {"start;minutes\n1741957500;1,500", options{"decimal_mark": "comma"}, oneRun},
		"two date orders": {"start,seconds\n13/03/2025,1\n03/14/2025 13:05,90", options{"date_order": "mdy"},
			oneRun + "; 1 unreadable at line 2"},
		"a finer clock":            {"start,duration\n1741957500000,90000", options{"duration_unit": "ms"}, oneRun},
		"a unit against the times": {"start,end,seconds\n1741957500,1741957590,90000", options{"duration_unit": "ms"}, oneRun},
		"no unit fits the times":   {"start,end,duration\n1741957500,1741957590,400", options{"duration_column": "none"}, oneRun},
		"a start that few have": {"start,timestamp,seconds\n,1741957500,90\n,1741957500,90\n1741957501,1741957500,90",
			options{"start_column": "timestamp"}, oneRun + "; " + oneRun + "; " + oneRun},
		"tags that cannot be kept": {`{"lane":"default","started_at":1741957500,"duration_seconds":90,"tags":{"a":[1]}}`,
			options{"tag_column": "none"}, oneRun},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summary(follow(t, test.text, test.known)); got != test.want {
				t.Errorf("\n got %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestAdviceToEditTheFileWorks(t *testing.T) {
	for _, test := range []struct{ text, advice, from, to string }{
		{"start,seconds,status\n1741957500,90,0", "rename the column exit_code", "status", "exit_code"},
		{"start,seconds,status\n1741957500,90,1", "or success if 1 is", "status", "success"},
		{"start,seconds,status\n1741957500,90,meh", "write success", "meh", "success"},
		{"note,start,seconds\na,b,1741957500,90", "put quotes around", "a,b", `"a,b"`},
		{"when,start,seconds\n2025-03-14,13:05,90", `a column named "date"`, "when", "date"},
		{"start,seconds\n2025-03-14 14:05 CET,90", "as an offset", "CET", "+01:00"},
		{"start,seconds,seconds\n1741957500,90,1", "rename one", "seconds\n", "other\n"},
	} {
		if _, err := read(test.text, Options{}); err == nil || !strings.Contains(err.Error(), test.advice) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.advice)
		}
		expect(t, strings.Replace(test.text, test.from, test.to, 1), Options{}, oneRun)
	}
}

func TestNoOptionIsSuggestedWhereNoneCanHelp(t *testing.T) {
	for text, want := range map[string]string{
		sample(t, "others/hyperfine.json"):          "runs need the time",
		sample(t, "others/snakemake-benchmark.tsv"): "runs need the time",
		"name,start\nbuild,2025-03-14 13:05":        "runs need a duration",
		"name,when\nbuild,2025-03-14 13:05":         "runs need a duration",
	} {
		_, err := read(text, Options{})
		if refusal, ok := errors.AsType[*request.Error](err); !ok || refusal.Parts != nil || !strings.HasPrefix(refusal.Message, want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

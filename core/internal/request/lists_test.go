package request

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func readArgs(text string) (EstimateArgs, error) {
	args, err := DecodeArgs[EstimateArgs]([]byte(text))
	if err == nil {
		err = Check(&args)
	}
	return args, err
}

func wantError(t *testing.T, err error, code, words string) {
	t.Helper()
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Message, words) {
		t.Errorf("got %v, want %s with %q", err, code, words)
	}
}

// looseForms pairs arguments as callers write them with the same in their plain form.
var looseForms = [][2]string{
	{`{"items":["a", 7, {"item":" b\t","after":"a"}, {}]}`, `{"items":[{"item":"a"},{"item":"7"},{"item":"b","after":["a"]},{}]}`},
	{`{"items":[{"item":null,"tags":null,"after":null,"lane":"","running_minutes":""}]}`, `{"items":[{}]}`},
	{`{"items":[{"running_minutes":"90s","guess_minutes":"2"}]}`, `{"items":[{"running_minutes":1.5,"guess_minutes":2}]}`},
	{`{"items":[{"running_minutes":0,"after":[" a ",null,"",3]}]}`, `{"items":[{"after":["a","3"],"running_minutes":0}]}`},
	{`{"items":"[\"a\", {\"tags\": \"{\\\"n\\\": 1}\"}]"}`, `{"items":[{"item":"a"},{"tags":{"n":1}}]}`},
	{`{"items":[{"after":"[1]"},"]\"}\\"]}`, `{"items":[{"after":["[1]"]},{"item":"]\"}\\"}]}`},
	{`{"items":[{"tags":{"n":2,"draft":true,"v":"2","no":null}}]}`, `{"items":[{"tags":{"draft":"true","n":2,"v":"2"}}]}`},
	{
		`{"items":[{"tags":{"n":1}},{"tags":{"n":2}},{"tags":{"n":1}}]}`,
		`{"items":[{"tags":{"n":1}},{"tags":{"n":2}},{"tags":{"n":1}}]}`,
	},
	{
		`{"batch":8412,"limits":{"used_percent":"70%","resets_at":"2027-01-05T12:00:00Z","window_minutes":"5h","percent_per_run":"0"}}`,
		`{"batch":"8412","limits":[{"used_percent":70,"resets_at":1799150400,"window_minutes":300,"percent_per_run":0}]}`,
	},
}

func TestListsAreReadAsLenientlyAsArguments(t *testing.T) {
	for _, c := range looseForms {
		args, err := readArgs(c[0])
		if got, _ := json.Marshal(args); err != nil || string(got) != c[1] {
			t.Errorf("%s\n got %s, %v\nwant %s", c[0], got, err, c[1])
		}
	}
}

func TestAFaultInAListIsNamedWithItsPlace(t *testing.T) {
	const window = `"resets_at":1799150400,"window_minutes":300`
	for _, c := range [][3]string{
		{`{"items":["a","b","c",{"afer":"a"}]}`, UnknownArgument, `items[3].afer is no field; did you mean "after"?`},
		{`{"items":[{},{"running_minutes":-1}]}`, InvalidArgument, "items[1].running_minutes must be at least 0"},
		{`{"items":[{"guess_minutes":"soon"}]}`, InvalidArgument, "items[0].guess_minutes must be a number of minutes"},
		{`{"items":[{"after":[["a"]]}]}`, InvalidArgument, "items[0].after must be text"},
		{`{"items":[{"tags":["a"]}]}`, InvalidArgument, "items[0].tags"},
		{`{"items":["a",null]}`, InvalidArgument, "items[1] must be a name or a JSON object"},
		{`{"items":[{"name":"a"}]}`, UnknownArgument, `items[0].name is no field; did you mean "item"?`},
		{`{"items":[{"needs":"a"}]}`, UnknownArgument, `items[0].needs is no field; did you mean "after"?`},
		{`{"items":[]}`, MissingArgument, "items is empty"},
		{`{"items":20}`, InvalidArgument, "items must be a JSON list"},
		{`{"items":"a, b"}`, InvalidArgument, "items must be a JSON list"},
		{`{"items":["` + strings.Repeat("x", maxText+1) + `"]}`, LimitExceeded, "items[0].item is 4001 bytes long"},
		{`{"items":["a",]}`, BadRequest, "not valid JSON"},
		{`{"items":[{"item":"a" "lane":"b"}]}`, BadRequest, "not valid JSON"},
		{`{"items":[{"item":"a`, BadRequest, "not valid JSON"},
		{`{"limits":["5h"]}`, InvalidArgument, "limits[0] must be a JSON object"},
		{`{"limits":[{` + window + `}]}`, MissingArgument, "limits[0].percent_per_run is required"},
		{`{"limits":[{"resets_at":"noon"}]}`, InvalidArgument, "limits[0].resets_at"},
		{`{"limits":[{"resets_at":1e18}]}`, InvalidArgument, "limits[0].resets_at must lie between"},
	} {
		_, err := readArgs(c[0])
		wantError(t, err, c[1], c[2])
	}
}

func TestAListIsRefusedAtTheFirstValuePastItsLimit(t *testing.T) {
	manyAfter := `{"after":[` + strings.Repeat(`1,`, 999) + `1]},`
	for _, c := range []struct {
		name, value string
		fit, limit  int
	}{
		{"items", `"a",`, 200_000, 200_000},
		{"items", manyAfter, 2_000, 2_000_000},
		{"running_minutes", `1,`, 100_000, 100_000},
		{"limits", `{},`, 16, 16},
	} {
		start := `{"` + c.name + `":[` + strings.Repeat(c.value, c.fit)
		if _, err := DecodeArgs[EstimateArgs]([]byte(start[:len(start)-1] + `]}`)); err != nil {
			t.Errorf("%s at its limit: %v", c.name, err)
		}
		_, err := DecodeArgs[EstimateArgs]([]byte(start + c.value + "never read"))
		wantError(t, err, LimitExceeded, fmt.Sprint("the limit is ", c.limit))
	}
}

func TestAHugeListIsNotCopiedOnItsWayToBeingRefused(t *testing.T) {
	data := []byte(`{"args":{"running_minutes":[` + strings.Repeat("1,", 20_000_000) + `1]},"op":"estimate"}`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	envelope, err := Decode(data)
	if err == nil {
		_, err = DecodeArgs[EstimateArgs](envelope.Args)
	}
	runtime.ReadMemStats(&after)
	wantError(t, err, LimitExceeded, "running_minutes")
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(len(data))/2 {
		t.Errorf("allocated %d bytes for a request of %d", allocated, len(data))
	}
}

func TestALargeRequestIsRefusedBeforeItIsDecoded(t *testing.T) {
	list := "[" + strings.Repeat("{},", largeRequest/3) + "{}]"
	name := `"` + strings.Repeat("x", largeRequest) + `"`
	limits := func(count int) string { return `"[` + strings.Repeat("{},", count-1) + `{}]"` }
	count := func(members string) error {
		return CountLists([]byte(`{"op":"estimate",`+members+`}`), func(string) reflect.Type { return reflect.TypeFor[EstimateArgs]() })
	}
	for _, c := range [][3]string{
		{`"args":{"batch":` + name + `,"limits":` + limits(17) + `}`, LimitExceeded, "limits has too many values; the limit is 16"},
		{`"args":{"lane":` + list + `}`, InvalidArgument, "lane must be a JSON string, not [{},"},
		{`"args":{"running_minutes":[` + list + `]}`, InvalidArgument, "running_minutes must be a JSON number"},
		{`"args":{"items":[{"tags":` + list + `}]}`, InvalidArgument, "items.tags must be a JSON object"},
		{`"settings":{"model":` + list + `}`, InvalidArgument, "settings.model must be a JSON string"},
	} {
		wantError(t, count(c[0]), c[1], c[2])
	}
	for _, members := range []string{
		`"args":{"batch":` + name + `,"limits":` + limits(16) + `}`,
		`"args":{"batch":` + name + `,"limits":"`,
		`"settings":{"unused":` + list + `}`,
	} {
		if err := count(members); err != nil {
			t.Errorf("%.30s: %v", members, err)
		}
	}
}

func TestItemsMayNameAThousandLanesBesideTheQuestionsOwn(t *testing.T) {
	check := func(own string, lanes int) error {
		args := EstimateArgs{Lane: own}
		for i := range 2 * lanes {
			args.Items = append(args.Items, Item{Lane: fmt.Sprint("lane-", i%lanes)})
		}
		return Check(&args)
	}
	for own, fit := range map[string]int{"other": 1000, "lane-0": 1001, "": 1001} {
		if err := check(own, fit); err != nil {
			t.Errorf("lane %q: %v", own, err)
		}
		wantError(t, check(own, fit+1), LimitExceeded, "lanes; the limit is 1000")
	}
}

func TestTypedListsAreCheckedAndLeftAsTheyWere(t *testing.T) {
	given := func() []Item { return []Item{{Item: " a "}, {Item: "b", After: []string{"", " a "}}} }
	mine := given()
	args := EstimateArgs{Items: mine}
	if err := Check(&args); err != nil || !reflect.DeepEqual(args.Items, []Item{{Item: "a"}, {Item: "b", After: []string{"a"}}}) {
		t.Errorf("got %+v, %v", args.Items, err)
	}
	if !reflect.DeepEqual(mine, given()) {
		t.Errorf("the caller's items became %+v", mine)
	}
	wantError(t, Check(&EstimateArgs{Items: []Item{{}, {GuessMinutes: new(0.0)}}}), InvalidArgument, "items[1].guess_minutes")
	wantError(t, Check(&EstimateArgs{Items: make([]Item, 200_001)}), LimitExceeded, "200000")
	wantError(t, Check(&EstimateArgs{Batch: "b", Limits: make([]UsageLimit, 1)}), MissingArgument, "limits[0].resets_at")
}

func TestTheLaneOptionReachesAnyLaneInChat(t *testing.T) {
	for text, lane := range map[string]string{"--lane @scope/pkg 3": "@scope/pkg", "3 --lane cron": "cron", "--lane=board 3": "board"} {
		args, ok := ParseCommand(SplitCommand(text))
		if !ok || !reflect.DeepEqual(args, EstimateArgs{Lane: lane, RemainingItems: new(3)}) {
			t.Errorf("%s: got %+v", text, args)
		}
	}
}

// FuzzRequest holds the cursor to encoding/json: what it takes is valid, and reads the same in its plain form.
func FuzzRequest(f *testing.F) {
	for _, c := range looseForms {
		f.Add(`{"op":"estimate","args":` + c[0] + `,"world":{"now":1,"runs":null}}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		envelope, err := Decode([]byte(text))
		if err != nil {
			return
		}
		args, err := readArgs(string(envelope.Args))
		if err != nil {
			return
		}
		if !json.Valid([]byte(strings.TrimSpace(text))) {
			t.Fatal("took invalid JSON")
		}
		plain, _ := json.Marshal(args)
		again, err := DecodeArgs[EstimateArgs](plain)
		if replain, _ := json.Marshal(again); err != nil || string(replain) != string(plain) {
			t.Errorf("%s came back as %s, %v", plain, replain, err)
		}
	})
}

func BenchmarkReadItems(b *testing.B) {
	for _, form := range [][2]string{
		{"names", `"test_%d"`},
		{"objects", `{"item":"test_%d","after":["build"],"guess_minutes":"90s"}`},
		{"tags", `{"item":"test","tags":{"event":"push","frames":%d}}`},
	} {
		for _, count := range []int{10_000, 100_000} {
			items := make([]string, count)
			for i := range items {
				items[i] = fmt.Sprintf(form[1], i)
			}
			text := `{"items":[` + strings.Join(items, ",") + `]}`
			b.Run(fmt.Sprint(form[0], "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := readArgs(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

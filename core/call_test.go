package core_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestBadRequestsNameTheField(t *testing.T) {
	withArgs := func(args string) string { return `{"op":"estimate","world":{"now":1799150400},"args":{` + args + `}}` }
	withWorld := func(world string) string { return `{"op":"history","world":{` + world + `}}` }
	for _, c := range [][3]string{
		{`{"op":`, "bad_request", "not valid JSON"},
		{`[]`, "bad_request", "JSON object"},
		{`{}`, "bad_request", "op is required"},
		{`{"op":"histroy"}`, "unknown_op", `"history"`},
		{`{"op":"history"}`, "unavailable", "clock"},
		{`{"args":` + strings.Repeat("[", 100_000), "bad_request", "depth"},
		{withArgs(`"remaining_itmes":1`), "unknown_argument", `"remaining_items"`},
		{withArgs(`"lane":"x"`), "missing_argument", "remaining_items"},
		{withArgs(`"remaining_items":1.5`), "invalid_argument", "remaining_items must be a whole number"},
		{withArgs(`"remaining_items":1e300`), "invalid_argument", "remaining_items must be at most"},
		{withArgs(`"remaining_items":true`), "invalid_argument", "remaining_items"},
		{withArgs(`"remaining_items":1,"lanes":0`), "invalid_argument", "lanes must be at least 1"},
		{withArgs(`"remaining_items":1,"success_rate":"NaN"`), "invalid_argument", "success_rate"},
		{withArgs(`"remaining_items":1,"avg_run_minutes":"1,5"`), "invalid_argument", "avg_run_minutes"},
		{withArgs(`"running_minutes":[1,-2]`), "invalid_argument", "running_minutes"},
		{withArgs(`"remaining_items":1,"lane":{}`), "invalid_argument", "lane must be text"},
		{withArgs(`"remaining_items":1,"method":"formual"`), "invalid_argument", `"formula"`},
		{withWorld(``), "missing_argument", "world.now"},
		{withWorld(`"now":"yesterday"`), "invalid_argument", "world.now"},
		{withWorld(`"now":1799150400000`), "invalid_argument", "milliseconds"},
		{withWorld(`"now":1,"runs":[{"lane":"a","started_at":0}]`), "invalid_argument", "duration_seconds"},
		{withWorld(`"now":1,"runs":[{"started_at":"soon","duration_seconds":1}]`), "invalid_argument", "world.runs"},
		{withWorld(`"now":1,"runs":[{"started_at":0,"duration_seconds":1,"success":"maybe"}]`), "invalid_argument", "success"},
		{
			withWorld(`"now":1,"runs":[` + strings.Repeat(`{"started_at":1,"duration_seconds":1},`, 500_001) + `never read`),
			"limit_exceeded", "500000",
		},
	} {
		reply := call(t, c[0])
		if message, _ := reply["error"].(string); reply["code"] != c[1] || !strings.Contains(message, c[2]) {
			t.Errorf("%.80s: got %v", c[0], reply)
		}
	}
}

func TestTypedCallsAreCheckedToo(t *testing.T) {
	args := core.EstimateArgs{RemainingItems: new(1), ReviewMinutes: new(math.Inf(1))}
	_, err := core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: worldAt(noon, "", nil)})
	if failure, ok := errors.AsType[*core.Error](err); !ok || !strings.Contains(failure.Message, "review_minutes") {
		t.Errorf("got %v", err)
	}
}

// clockOnly has a clock and no other source.
type clockOnly struct{ hostabi.Unavailable }

func (clockOnly) Now() (time.Time, error) { return noon, nil }

type panicking struct{ clockOnly }

func (panicking) Runs(hostabi.RunsQuery) (hostabi.History, error) { panic("boom") }

func TestHosts(t *testing.T) {
	const question = `{"op":"estimate","args":{"lane":"a","remaining_items":1}`
	for _, c := range []struct {
		host    hostabi.Host
		request string
		want    string
	}{
		{clockOnly{}, question + `}`, `"note_codes":["timezone_fallback","runs_unavailable"]`},
		{panicking{}, question + `}`, `"code":"internal"`},
		{panicking{}, question + `,"world":{"now":0}}`, `"status":"no_data"`},
		{panicking{}, question + `,"overrides":{"runs":null}}`, `runs_unavailable`},
		{
			panicking{}, question + `,"overrides":{"runs":[{"lane":"a","started_at":9,"duration_seconds":60}]}}`,
			`"as_of":"2027-01-05T12:00:00+00:00"`,
		},
		{
			nil, `{"op":"history","world":{"now":99,"runs":[{"lane":"a","started_at":9,"duration_seconds":60,"ok":false}]}}`,
			`"fail_streak":1`,
		},
		{
			nil,
			`{"op":"command","args":{"text":"a 1 --retry-failures=false"},"world":{"now":99,"runs":[{"lane":"a","started_at":9,` +
				`"duration_seconds":60,"success":false}]}}`, `Biggest risk: too little history`,
		},
		{clockOnly{}, `{"op":"record_run","args":{"lane":"a","duration_minutes":1,"ok":true}}`, `"code":"unavailable"`},
	} {
		if reply := string(core.Call(c.host, []byte(c.request))); !strings.Contains(reply, c.want) {
			t.Errorf("%s: got %s", c.request, reply)
		}
	}
}

func TestArgumentsAgreeWithReflect(t *testing.T) {
	ops := append(core.Ops(), core.Op{Args: reflect.TypeFor[core.LiveEvent]()})
	for _, op := range ops {
		for _, argument := range op.Arguments() {
			fields := reflect.VisibleFields(op.Args)
			tag := fields[slices.IndexFunc(fields, func(field reflect.StructField) bool {
				return strings.Split(field.Tag.Get("json"), ",")[0] == argument.Name
			})].Tag
			got := map[string]string{"doc": argument.Doc, "enum": strings.Join(argument.Enum, ","), "min": "", "above": "", "max": ""}
			for key, bound := range map[string]*float64{"min": argument.Min, "above": argument.Above, "max": argument.Max} {
				if bound != nil {
					got[key] = strconv.FormatFloat(*bound, 'f', -1, 64)
				}
			}
			for key, value := range got {
				if value != tag.Get(key) || argument.Required != (tag.Get("required") != "") {
					t.Errorf("%s: read %s as %q in %s", argument.Name, key, value, tag)
				}
			}
		}
	}
}

type timingOut struct{ clockOnly }

func (timingOut) Runs(hostabi.RunsQuery) (hostabi.History, error) {
	return hostabi.History{}, context.DeadlineExceeded
}

func TestAHostsErrorIsWrapped(t *testing.T) {
	if _, err := core.History(timingOut{}, core.Request[core.HistoryArgs]{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

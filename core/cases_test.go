package core_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/eta/eta/core"
)

var update = flag.Bool("update", false, "rewrite the replies in testdata/cases")

type recordedCase struct {
	Name    string          `json:"name"`
	Request json.RawMessage `json:"request"`
	Reply   json.RawMessage `json:"reply"`
}

func eachLine[T any](t testing.TB, path string, visit func(T)) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatal(err)
		}
		visit(value)
	}
}

func TestRecordedCases(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		var rewritten bytes.Buffer
		eachLine(t, path, func(c recordedCase) {
			reply := core.Call(nil, c.Request)
			if !*update && !bytes.Equal(reply, c.Reply) {
				t.Errorf("%s:\n got %s\nwant %s", c.Name, reply, c.Reply)
			}
			c.Reply = reply
			if err := json.NewEncoder(&rewritten).Encode(c); err != nil {
				t.Fatal(err)
			}
		})
		if *update {
			if err := os.WriteFile(path, rewritten.Bytes(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// The reference examples are kept outside the project, beside its checkout.
func TestReferenceExamples(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/cases/*.jsonl")
	if len(paths) == 0 {
		t.Skip("no reference examples here")
	}
	for _, path := range paths {
		eachLine(t, path, func(c struct {
			Name    string
			Request json.RawMessage
			Expect  map[string]any
		}) {
			reply := call(t, string(c.Request))
			for field, want := range c.Expect {
				if got := lookup(reply, field); !holds(got, want) {
					t.Errorf("%s: %s is %v, want %v", c.Name, field, got, want)
				}
			}
		})
	}
}

func call(t *testing.T, request string) (reply map[string]any) {
	t.Helper()
	if err := json.Unmarshal(core.Call(nil, []byte(request)), &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

func lookup(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func holds(got, want any) bool {
	rule, isRule := want.(map[string]any)
	if !isRule {
		return got == want
	}
	if bounds, ok := rule["between"].([]any); ok {
		number, isNumber := got.(float64)
		return isNumber && bounds[0].(float64) <= number && number <= bounds[1].(float64)
	}
	text, _ := json.Marshal(got)
	return regexp.MustCompile(rule["matches"].(string)).Match(bytes.Trim(text, `"`))
}

package cli

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/eta/eta/core"
)

func TestItemsFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\r\nb é\r\n")
	if err != nil {
		t.Fatal(err)
	}
	const both = "a|b é"
	for content, want := range map[string]string{
		"a\nb é":                           both,
		"\ufeff\r\n a \r\n\r\nb é\r\n":     both,
		"a\rb é\r":                         both,
		utf16:                              both,
		"\"a\"\n\"b \\u00e9\"\n":           both,
		"\ufeff[\r\n \"a\",\r\n\"b é\"\n]": both,
		`["a"][{"item":"b é"}]`:            both,
		"{\"item\":\"a\"}\n\n\"b é\"\n":    both,
		"{\n \"item\": \"a\"\n}\n{\n \"item\": \"b é\"\n}\n": both,
		"\"a\"\n{\"item\":\"b é\"}":                          both,
		"//app:unit\n#12":                                    "//app:unit|#12",
		"[1, 2]":                                             "1|2",
		"[1]\n[2]":                                           "[1]|[2]",
		"[chromium] login\n[webkit] x":                       "[chromium] login|[webkit] x",
		"[1, 2] adds up\n[] is empty":                        "[1, 2] adds up|[] is empty",
		"[\"a\"] is sorted\nb":                               `["a"] is sorted|b`,
		"{id} is filled in\ntrue\n1,5":                       "{id} is filled in|true|1,5",
		"\"a\" is quoted":                                    `"a" is quoted`,
		"[]":                                                 "",
	} {
		items, err := readItems(strings.NewReader(content))
		var names []string
		for _, item := range items {
			names = append(names, item.Item)
		}
		if got := strings.Join(names, "|"); err != nil || got != want {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestBrokenItemsFilesAreNotTakenForNames(t *testing.T) {
	for content, want := range map[string]string{
		`["a", "b"`:                      "cut off at item 3",
		"[\n\"a\",\n]":                   "not valid JSON at item 2",
		`['a', 'b']`:                     "not valid JSON at item 1",
		"```\na\n```":                    "mixes names",
		"// saved today\n[\"a\"]":        "mixes names",
		"# left\n{\"item\":\"a\"}":       "mixes names",
		`["a"]]`:                         "not valid JSON at item 2",
		"{\"item\":\"a\"}\n{\"item\":":   "cut off at item 2",
		`[{"name":"a"}]`:                 "items[0].name is no field",
		"item,after\na,\nb,a\n":          "a table's header",
		"Item\r\na\r\n":                  "a table's header",
		"lane\titem\nci\ta\n":            "a table's header",
		`{"items": ["a", "b"]}`:          "keep only the list",
		"a\x00b\x00":                     "not text",
		strings.Repeat("x", headBytes+1): "item 1 is over 64 kB",
	} {
		if _, err := readItems(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v", content, err)
		}
	}
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(buffer []byte) (int, error) { return copy(buffer, e), nil }

func TestAnEndlessListIsRefused(t *testing.T) {
	for _, source := range []io.Reader{endless("a"), endless("\x00")} {
		if _, err := readItems(source); err == nil {
			t.Error("took an endless line")
		}
	}
	for start, item := range map[string]endless{"": "a\n", "[": `"a",`} {
		_, err := readItems(io.MultiReader(strings.NewReader(start), item))
		if err == nil || !strings.Contains(err.Error(), "the limit is 200000") {
			t.Errorf("%q: got %v", item, err)
		}
	}
}

func TestOnlyAPlainNumberIsASize(t *testing.T) {
	tags, err := parseTags([]string{"a=240", "b=-1.5", "c=007", "d=12e3", "e=1,5", `f="3.10"`, "g=x=y", "h=", "i=NaN"})
	const want = `{"a":240,"b":-1.5,"c":"007","d":"12e3","e":"1,5","f":"3.10","g":"x=y","i":"NaN"}`
	if err != nil || tags.String() != want {
		t.Errorf("got %s, %v", tags, err)
	}
}

func TestTagsAndRunningMinutesReachEveryItem(t *testing.T) {
	tags, err := parseTags([]string{"n=1"})
	if err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{
		`{}`:                                   `{"items":[{"tags":{"n":1}}]}`,
		`{"remaining_items":0}`:                `{"remaining_items":0}`,
		`{"running_minutes":3}`:                `{"items":[{"tags":{"n":1},"running_minutes":3}]}`,
		`{"items":[{"tags":{"n":2,"k":"v"}}]}`: `{"items":[{"tags":{"k":"v","n":2}}]}`,
		`{"remaining_items":2,"running_minutes":3,"items":["a"]}`: `{"remaining_items":2,"items":[` +
			`{"item":"a","tags":{"n":1},"running_minutes":3},{"tags":{"n":1}}]}`,
	} {
		args, err := core.DecodeArgs[core.EstimateArgs]([]byte(given))
		if err == nil {
			err = tagEveryItem(&args, tags)
		}
		startFirstItems(&args)
		if got, _ := json.Marshal(args); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
}

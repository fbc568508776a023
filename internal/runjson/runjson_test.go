package runjson

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/eta/eta/hostabi"
)

// usualLists must be read in place.
var usualLists = []string{
	`[]`,
	` [ ] , "more": 1}`,
	`[{"lane":"a","started_at":1799150400,"duration_seconds":0}],"usage":[{"agent":"x"}]}`,
	`[{"started_at":1799150400.123456,"duration_seconds":0.30000000000000004,"success":false,"guess_seconds":7.25}]`,
	"[\n\t{ \"lane\": \"a\", \"started_at\": \"2027-01-05T12:00:00+01:00\", \"duration_seconds\": 2, \"success\": true }\r\n]",
	`[{"lane":"é\n\"","started_at":"12","duration_seconds":2,"id":"1","source":"import","item":"a \u0026\u0026 b","batch":"7"}]`,
	`[{"started_at":1,"duration_seconds":2,"tags":{"b":"}","a":1}},{"started_at":1,"duration_seconds":2,"tags":{"b":"}","a":1}}]`,
	`[{"lane":"a","lane":"b","started_at":1,"duration_seconds":2,"tags":{"a":1},"tags":{}},{"started_at":1,"duration_seconds":2}]`,
}

// oddFields are left to hostabi, to read or to refuse.
var oddFields = []string{
	`"ok":false`, `"Lane":"b"`, `"l\u0061ne":"b"`, `"lane" :"b"`, `"lane":null`, `"lane":7`, "\"lane\":\"a\tb\"", `"lane":"\x"`,
	`"item":7`, `"note":{"a":[1]}`, `"success":truer`, `"success":"true"`, `"tags":["a"]`, `"tags":{"a":{}}`, `"tags":{"a":}`,
	`"started_at":1799150400000`, `"started_at":"null"`, `"started_at":"soon"`, `"started_at":-1`, `"duration_seconds":1e3`,
	`"duration_seconds":01`, `"duration_seconds":1.`, `"duration_seconds":.5`, `"duration_seconds":"2"`, `"guess_seconds":`, ``,
}

func assertReadsAsHostabi(t *testing.T, list string, limit int) {
	t.Helper()
	got, gotSize, gotErr := ReadList([]byte(list), limit)
	want, wantSize, wantErr := decodeList([]byte(list), limit)
	if fmt.Sprint(gotErr) != fmt.Sprint(wantErr) || wantErr == nil && (gotSize != wantSize || !reflect.DeepEqual(got, want)) {
		t.Errorf("%s\n got %v, %d, %v\nwant %v, %d, %v", list, got, gotSize, gotErr, want, wantSize, wantErr)
	}
}

func FuzzReadList(f *testing.F) {
	for _, list := range usualLists {
		for end := range len(list) + 1 {
			f.Add(list[:end])
		}
	}
	for _, field := range oddFields {
		f.Add(`[{"started_at":1,"duration_seconds":2,` + field + `}]`)
	}
	for _, list := range []string{`null`, `{}`, `[null]`, `[{}]`, `[,]`, `[{"started_at":1}]`, `[{"started_at":1,"duration_seconds":2},]`} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		assertReadsAsHostabi(t, list, math.MaxInt)
		assertReadsAsHostabi(t, list, 1)
	})
}

func TestUsualListsAreReadInPlace(t *testing.T) {
	for _, list := range append(usualLists, string(inventedList(t, 10_000))) {
		r := reader{scanner: scanner{data: []byte(list)}}
		r.list(math.MaxInt)
		if r.gaveUp {
			t.Errorf("gave up at byte %d of %.200s", r.at, list)
		}
		assertReadsAsHostabi(t, list, math.MaxInt)
	}
}

func TestEveryFieldOfARunIsReadInPlace(t *testing.T) {
	runs, _, err := ReadList([]byte(`[{"lane":"a","started_at":1,"duration_seconds":2,"success":true,"guess_seconds":3,
		"id":"b","source":"c","item":"d","tags":{"e":4},"batch":"f"}]`), 1)
	if err != nil {
		t.Fatal(err)
	}
	for field, value := range reflect.ValueOf(runs[0]).Fields() {
		if value.IsZero() {
			t.Errorf("add %s to this test and to reader.run", field.Name)
		}
	}
	list, err := json.Marshal(runs)
	r := reader{scanner: scanner{data: list}}
	if again := r.list(1); err != nil || r.gaveUp || again[0] != runs[0] {
		t.Errorf("%s gave %v, %v", list, again, err)
	}
}

func TestNumbersKeepEveryBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		text := strconv.FormatFloat(random.Float64()*math.Pow10(random.IntN(22)), 'f', random.IntN(20), 64)
		want, _ := strconv.ParseFloat(text, 64)
		s := scanner{data: []byte(text)}
		if got := s.number(); got != want || s.gaveUp {
			t.Fatalf("%s gave %v", text, got)
		}
	}
}

func inventedList(t testing.TB, count int) []byte {
	runs := make(hostabi.Runs, count)
	for i := range runs {
		runs[i] = hostabi.Run{
			Lane:            "writer",
			StartedAt:       hostabi.Instant(1799150400 + 600*i),
			DurationSeconds: float64(i) / 8,
			Success:         i%9 > 0,
		}
	}
	data, err := json.Marshal(runs)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func BenchmarkReadList(b *testing.B) {
	data := inventedList(b, 2000)
	for b.Loop() {
		if _, _, err := ReadList(data, math.MaxInt); err != nil {
			b.Fatal(err)
		}
	}
}

package runfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/eta/eta/core/internal/request"
)

func FuzzRead(f *testing.F) {
	names, _ := filepath.Glob(samples + "*.*")
	others, _ := filepath.Glob(samples + "others/*")
	for _, name := range append(names, others...) {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, choice := range []uint8{0, 4, 5} {
			f.Add(string(data), choice)
		}
	}
	f.Add("start;duration;guess\n1/2/25 3:04 pm +01;1.234;1:02:03\n13/2/25;2,5;PT1M", uint8(0))
	f.Add("end,duration,estimate\n1700000000000,1 day 2:03:04,5\n\"Jan 5, 2026 9:00\",1e3,2m", uint8(2))
	f.Add("{\"start\":1.7e9,\"seconds\":5}\n{\"start\":\n[x]\n{\"start\":1.7e9,\"seconds\":5}\n", uint8(0))
	for _, write := range writers() {
		var file strings.Builder
		if err := write(&file, awkwardRuns(3)); err != nil {
			f.Fatal(err)
		}
		f.Add(file.String(), uint8(0))
	}
	choices := []Options{
		{}, {DateOrder: "dmy", DecimalMark: "comma"}, {DurationUnit: "h", GuessColumn: "estimate"},
		{LanePrefix: "ci/", OutcomeColumn: "none"},
		{StartColumn: "status.startedAt", EndColumn: "status.finishedAt", OutcomeColumn: "status.phase", TagColumn: "metadata.name"},
		{StartColumn: "results.timing[0].started_at"},
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		options := choices[int(choice)%len(choices)]
		result, err := read(text, options)
		if err != nil {
			if _, ours := errors.AsType[*request.Error](err); !ours {
				t.Fatalf("%v has no code", err)
			}
			return
		}
		counted := len(result.Runs) + len(result.Running)
		for _, skip := range result.Skipped {
			counted += skip.Count
		}
		if _, err := json.Marshal(result); err != nil || counted != result.Rows {
			t.Fatalf("%d of %d rows accounted for, %v", counted, result.Rows, err)
		}
		for _, run := range result.Runs {
			if run.DurationSeconds < 0 || run.GuessSeconds < 0 || run.Lane != request.LaneName(run.Lane) {
				t.Fatalf("got %#v", run)
			}
		}
		byteByByte := iotest.OneByteReader(strings.NewReader(text))
		if piped, err := Read(byteByByte, options, today(), time.UTC); !reflect.DeepEqual(piped, result) {
			t.Fatalf("got %+v, but from a slow pipe %+v, %v", result, piped, err)
		}
		for name, write := range writers() {
			var file bytes.Buffer
			if err := write(&file, result.Runs); err != nil {
				t.Fatal(err)
			}
			if again, err := read(file.String(), Options{}); !slices.Equal(again.Runs, result.Runs) {
				t.Fatalf("%#v came back from %s as %#v, %v", result.Runs, name, again.Runs, err)
			}
		}
	})
}

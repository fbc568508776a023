package wire

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/eta/eta/hostabi"
)

func FuzzDecodeHistory(f *testing.F) {
	const runs = `[{"lane":"a","started_at":1,"duration_seconds":2}]`
	for _, reply := range []string{
		`{"value":{"runs":` + runs + `}}`,
		` { "value": { "runs": ` + runs + `, "running_seconds": [4], "import": {"at": 1} } }`,
		`{"value":{"running_seconds":[4],"runs":` + runs + `}}`,
		`{"value":{"runs":` + runs + `},"error":"disk full"}`,
		`{"value":{"runs":` + runs + `,"runs":[]}}`,
		`{"value":{"runs":` + runs + `,"usage":7}}`,
		`{"value":{"runs":` + runs,
		`{"value":{"runs":[{"lane":"a"}]}}`,
		`{"value":{"runs":null}}`,
		`{"unavailable":""}`,
	} {
		f.Add([]byte(reply))
	}
	f.Fuzz(func(t *testing.T, reply []byte) {
		got, gotErr := DecodeHistory(reply)
		want, wantErr := Decode[hostabi.History](reply)
		if !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Errorf("%s\n got %v, %v\nwant %v, %v", reply, got, gotErr, want, wantErr)
		}
	})
}

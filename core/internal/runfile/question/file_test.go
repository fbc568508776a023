package question

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile"
)

func TestAsk(t *testing.T) {
	const file = `lane,started_at,duration_seconds,status,batch,item,size
ci,1700000000,60,ok,old,build,
ci,,,queued,new,deploy,
ci,1700000480,,running,new,build,2
ci,1700000540,,running,other,build,
docs,1700000000,60,ok,new,build,
docs,1700000000,60,ok,site,build,
plain,1700000540,,running,p,,
plain,,,queued,p,,`
	const build = `{"item":"build","tags":{"size":2},"running_minutes":2}`
	const builds = build + `,{"item":"build","running_minutes":1}`
	result, err := runfile.Read(strings.NewReader(file), runfile.Options{}, time.Unix(1700000600, 0), time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	for asked, want := range map[string]string{
		`{"lane":"ci"}`:                       `{"lane":"ci","remaining_items":3,"items":[` + builds + `,{"item":"deploy"}]}`,
		`{"lane":"ci","remaining_items":2}`:   `{"lane":"ci","remaining_items":2,"items":[` + builds + `]}`,
		`{"lane":"ci","running_minutes":[4]}`: `{"lane":"ci","running_minutes":[4]}`,
		`{"lane":"plain"}`:                    `{"lane":"plain","remaining_items":2,"running_minutes":[1]}`,
		`{"batch":"p"}`:                       `{"lane":"plain","items":[{"running_minutes":1},{}],"batch":"p"}`,
		`{"batch":"new"}`:                     `{"lane":"ci","items":[` + build + `,{"item":"deploy"}],"batch":"new"}`,
		`{"batch":"site"}`:                    `{"lane":"docs","batch":"site"}`,
		`{"batch":"nope"}`:                    "choose one with lane",
		`{"lane":"docs"}`:                     "nothing in progress",

		`{"lane":"ci","items":[{"item":"build"},{"item":"x"}]}`: `{"lane":"ci","items":[` + build + `,{"item":"x"}]}`,
		`{"batch":"new","items":[{"item":"deploy"}]}`:           `{"lane":"ci","items":[{"item":"deploy"},` + build + `],"batch":"new"}`,
	} {
		var args request.EstimateArgs
		if err := json.Unmarshal([]byte(asked), &args); err != nil {
			t.Fatal(err)
		}
		args, runs, err := FromFile(result, args, time.Unix(1700000600, 0))
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", asked, err)
			}
			continue
		}
		if got, _ := json.Marshal(args); string(got) != want || len(runs) != 3 {
			t.Errorf("%s with %d runs\n got %s\nwant %s", asked, len(runs), got, want)
		}
	}
}

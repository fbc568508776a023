package live

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzModelReply(f *testing.F) {
	f.Add(uint16(200), `{"answers":{"left":{"probabilities":{"0":0.1,"3":0.4,"4":0.3,"9":0.2}}}}`)
	f.Add(uint16(200), `{"choices":[{"logprobs":{"content":[{"top_logprobs":[{"token":" `+
		`2","logprob":-0.2},{"token":"7","logprob":-1e1}]}]}}]}`)
	f.Add(uint16(200), `{"error":{"code":429,"message":"slow down"}}`)
	f.Add(uint16(422), `{"detail":[{"msg":"unknown model"}]}`)
	f.Add(uint16(502), "<html>\nBad gateway</html>")
	field, _ := reflect.TypeFor[Failure]().FieldByName("Reason")
	reasons := strings.Split(field.Tag.Get("enum"), ",")
	f.Fuzz(func(t *testing.T, status uint16, body string) {
		event := Event{Status: int(status % 1000), Body: body}
		left, failure := readReply(event)
		if again, _ := readReply(event); again != left {
			t.Fatalf("got %v, then %v", left, again)
		}
		if failure != nil {
			if !slices.Contains(reasons, failure.Reason) || utf8.RuneCountInString(failure.Message) > maxMessage ||
				strings.ContainsAny(failure.Message, "\r\n") {
				t.Fatalf("got %+v", failure)
			}
			return
		}
		shortest, longest := levels()[0].minutes*60/2, levels()[9].minutes*60*2
		if ordered := shortest <= left.Likely && left.Likely <= left.High &&
			left.High <= longest; !ordered || event.Status != 0 && event.Status/100 != 2 {
			t.Fatalf("got %+v", left)
		}
	})
}

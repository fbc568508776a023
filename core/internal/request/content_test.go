package request

import (
	"strings"
	"testing"
)

func TestContentIsRefusedOnlyPastItsLimits(t *testing.T) {
	type args struct {
		Content string `json:"content" verbatim:"true"`
	}
	const tooMany = "content has too many lines or records; the limit is 2000000"
	for name, c := range map[string]struct {
		start, piece string
		fit          int
		want         string
	}{
		"bytes":             {"", "x", 64 << 20, "content is over the limit of 64 MiB"},
		"lines":             {"", `a,1\n`, 2_000_000, tooMany},
		"lines of Windows":  {"", `a\r\n`, 2_000_000, tooMany},
		"lines of old Macs": {"", `a\r`, 2_000_000, tooMany},
		"lines of go test":  {"", `{\\n}\n`, 2_000_000, tooMany},
		"objects":           {"[", `{a:1,b:2},`, 2_000_000, tooMany},
		"bare values":       {"[", `1,`, 2_000_000, tooMany},
	} {
		t.Run(name, func(t *testing.T) {
			text := `{"content":"` + c.start + strings.Repeat(c.piece, c.fit)
			if _, err := DecodeArgs[args]([]byte(text + `"}`)); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			_, err := DecodeArgs[args]([]byte(text + c.piece + `"}`))
			wantError(t, err, LimitExceeded, c.want)
			wantError(t, err, LimitExceeded, "eta import")
		})
	}
}

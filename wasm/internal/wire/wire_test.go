package wire

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/eta/eta/hostabi"
)

func TestErrorsKeepTheirTextAndKind(t *testing.T) {
	for _, sent := range []error{
		hostabi.ErrUnavailable,
		fmt.Errorf("no board at <home>: %w", hostabi.ErrUnavailable),
		errors.New("disk full"),
		errors.New(hostabi.ErrUnavailable.Error()),
		errors.New(""),
	} {
		_, got := Decode[hostabi.Board](Encode(hostabi.Board{}, sent))
		if got == nil || got.Error() != sent.Error() ||
			errors.Is(got, hostabi.ErrUnavailable) != errors.Is(sent, hostabi.ErrUnavailable) {
			t.Errorf("sent %#v, got %#v", sent, got)
		}
	}
}

func TestRepliesWithoutAValue(t *testing.T) {
	for reply, want := range map[string]string{
		`{}`:                            "needs one of",
		`{"value":null}`:                "needs one of",
		`{"value":"soon"}`:              "neither Unix seconds",
		`[`:                             "cannot be read",
		`{"unavailable":""}`:            hostabi.ErrUnavailable.Error(),
		string(Encode(math.NaN(), nil)): "cannot be written as JSON",
	} {
		if _, err := Decode[hostabi.Instant]([]byte(reply)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", reply, err, want)
		}
	}
}

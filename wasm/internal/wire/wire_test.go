package wire

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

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

func TestClockSpellings(t *testing.T) {
	want := time.Date(2027, 1, 5, 12, 0, 0, 500_000_000, time.UTC)
	for _, reply := range []string{`{"value":1799150400.5}`, `{"value":"2027-01-05T13:00:00.5+01:00"}`} {
		if got, err := Decode[Clock]([]byte(reply)); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", reply, got, err)
		}
	}
	exact := want.Add(time.Nanosecond)
	if got, err := Decode[Clock](Encode(Clock{exact}, nil)); err != nil || !got.Equal(exact) {
		t.Errorf("sent %v, got %v, %v", exact, got, err)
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
		if _, err := Decode[Clock]([]byte(reply)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", reply, err, want)
		}
	}
}

package request

import (
	"encoding/json"
	"errors"
	"testing"
)

func TestAnErrorKeepsItsArgumentsWhenWrapped(t *testing.T) {
	inner := Errorf(BadFile, "%q is unclear; say which with "+Arg("date_order"), Arg("date_order"))
	failure, _ := errors.AsType[*Error](Errorf(BadFile, "line 2: %w", inner))
	const start = `line 2: "\ufdd0date_order\ufdd0" is unclear; say which with `
	if failure.Message != start+"date_order" {
		t.Errorf("message = %q", failure.Message)
	}
	if got := failure.Reword(func(string) string { return "Order" }); got != start+"Order" {
		t.Errorf("reworded = %q", got)
	}
}

func TestOnlyAnErrorThatNamesAnArgumentHasParts(t *testing.T) {
	for want, err := range map[string]error{
		`{"error":"no","code":"bad_file"}`: Errorf(BadFile, "no"),
		`{"error":"no lane","code":"bad_file","parts":[{"text":"no "},{"text":"lane","argument":true}]}`: Errorf(BadFile, "no %s",
			Arg("lane")),
	} {
		if got, _ := json.Marshal(err); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

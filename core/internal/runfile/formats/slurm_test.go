package formats

import (
	"strings"
	"testing"
)

func TestAnArraysWaitingTasks(t *testing.T) {
	for list, want := range map[string]string{
		"[4,7-11:2%5]": "4 7 9 11",
		"0-1":          "0 1",
		"[1-999]":      "",
		"[5-1]":        "",
		"[1-5:0]":      "",
		"[1-+":         "",
	} {
		if got := strings.Join(ArrayTasks(list, 100), " "); got != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

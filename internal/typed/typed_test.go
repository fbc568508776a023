package typed

import "testing"

func TestBoolean(t *testing.T) {
	for text, want := range map[string][2]bool{
		"true": {true, true}, "Yes": {true, true}, "OFF": {false, true}, "0": {false, true}, "": {}, "maybe": {},
	} {
		if value, ok := Boolean(text); [2]bool{value, ok} != want {
			t.Errorf("%q: got %v, %v", text, value, ok)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"history", "Writer", "lane", "lanes"}
	for text, want := range map[string]string{
		"histroy": "history", "writr": "Writer", "hist": "history", "lanez": "lane", "board": "", "x": "",
	} {
		if got := Nearest(text, names); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

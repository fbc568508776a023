package scriptrun

import (
	"strings"
	"testing"
)

func TestAnIDNamesItsSessionAndRun(t *testing.T) {
	for id, want := range map[ID][2]string{"abc": {"abc", "abc"}, " abc/def\n": {"abc", "def"}, "abc/": {"abc", "abc"}, "": {}} {
		if got := [2]string{id.Session(), id.Run()}; got != want {
			t.Errorf("%q: got %q, want %q", id, got, want)
		}
	}
}

func TestAChildAtAnyDepthStaysInItsSession(t *testing.T) {
	top := New()
	child := top.NewChild()
	grandchild := child.NewChild()
	if grandchild.Session() != string(top) || grandchild.Run() == child.Run() || strings.Count(string(grandchild), "/") != 1 {
		t.Errorf("got %q below %q", grandchild, child)
	}
}

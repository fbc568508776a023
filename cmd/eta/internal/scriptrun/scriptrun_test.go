package scriptrun

import (
	"strings"
	"testing"
)

func TestAnIDNamesItsSessionAndRun(t *testing.T) {
	for _, c := range []struct {
		id           ID
		session, run string
	}{{"abc", "abc", "abc"}, {" abc/def\n", "abc", "def"}, {"abc/", "abc", "abc"}, {"", "", ""}} {
		if c.id.Session() != c.session || c.id.Run() != c.run {
			t.Errorf("%q: got session %q and run %q", c.id, c.id.Session(), c.id.Run())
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

package syntax

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core/internal/request"
)

func TestAnEndlessXMLTextIsRefused(t *testing.T) {
	source := NewXML(strings.NewReader("<testsuite>aaa"))
	source.room = 5
	if _, err := source.Read(make([]byte, 20)); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Error(err)
	}
}

func TestAFilePastItsLimitDoesNotPassForAShortOne(t *testing.T) {
	_, err := io.ReadAll(&cappedReader{strings.NewReader("12345"), 4})
	if refusal, ok := errors.AsType[*request.Error](err); !ok || refusal.Code != request.LimitExceeded {
		t.Error(err)
	}
}

func TestMembersAreThoseOfEncodingJSON(t *testing.T) {
	const object = `{ "a" : "x\"},", "b\u0041":-1.5e3,"c":[{"]":"["}, 2] ,"d":null,"":true}`
	m := MembersOf(object, 0)
	names, cells := []string{"a", "bA", "c", "d", ""}, []string{`x"},`, "-1.5e3", `[{"]":"["}, 2]`, "", "true"}
	if !json.Valid([]byte(object)) || !slices.Equal(m.Names, names) || !slices.Equal(m.Cells, cells) {
		t.Errorf("got %q and %q", m.Names, m.Cells)
	}
	if cell, _, _ := m.Reach("c.0.]", false); cell != "[" {
		t.Errorf("got %q", cell)
	}
}

func TestAListTooLongForRunsIsNotOpenedWhole(t *testing.T) {
	m := MembersOf(`{"samples":[`+strings.Repeat("0,", MaxValueBytes/4)+`0],"builds":[{"start":1}]}`, 0)
	var paths []string
	m.EachList("", 0, func(path string, _ Members) { paths = append(paths, path) })
	if !slices.Equal(paths, []string{"builds"}) {
		t.Errorf("got %q", paths)
	}
}

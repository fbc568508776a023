package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// MaxValueBytes bounds a JSON value that is read whole.
const MaxValueBytes = 16 << 20

// JSONText feeds a decoder. It keeps the text of the record at hand, to count lines and to go on after a torn one.
type JSONText struct {
	Source  io.Reader
	Decoder *json.Decoder // nil until it is needed
	kept    []byte
	keptAt  int64 // where kept begins in the decoder's input
	served  int64 // how much the decoder has had
	Line    int   // on which kept begins
}

// Resume readies the decoder for a value at the top of the file.
func (t *JSONText) Resume() {
	if t.Decoder == nil {
		t.keptAt = 0
		t.served = 0
		t.Decoder = json.NewDecoder(t)
		t.Decoder.UseNumber()
	}
	t.Decoder.More() // passes over white space
	t.CatchUp()
}

// PeekLine gives the text up to the end of the next line that is not blank, or nil if it is long. With wait false it is also
// nil for a line that has begun and not ended, which in a growing log may hold a whole record.
func (t *JSONText) PeekLine(wait bool) []byte {
	const longest = 32 << 10
	if t.Decoder != nil {
		t.CatchUp()
	}
	for {
		rest := bytes.TrimLeft(t.kept[:min(len(t.kept), longest)], " \t\r\n")
		blank := min(len(t.kept), longest) - len(rest)
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			return t.kept[:blank+end]
		}
		// The decoder meets a failure to read again, and reports it.
		if len(t.kept) >= longest || !wait && len(rest) > 0 || t.fill(len(t.kept)+1) != nil {
			return nil
		}
	}
}

// Bypass drops text that was read without the decoder, which then has to start afresh.
func (t *JSONText) Bypass(size int) {
	t.drop(size)
	t.Decoder = nil
}

// Read stops the decoder from buffering one endless value.
func (t *JSONText) Read(p []byte) (int, error) {
	room := MaxValueBytes - (t.served - t.Decoder.InputOffset())
	if room < 0 {
		return 0, request.Errorf(request.LimitExceeded,
			`a value near line %d is larger than %d MiB; a list of runs belongs at the top or under "runs"`, t.Line, MaxValueBytes>>20)
	}
	next := int(t.served - t.keptAt)
	if err := t.fill(next + 1); err != nil {
		return 0, err
	}
	n := copy(p[:min(int64(len(p)), room+1)], t.kept[next:])
	t.served += int64(n)
	return n, nil
}

// fill reads until so many bytes are kept.
func (t *JSONText) fill(size int) error {
	for len(t.kept) < size {
		if cap(t.kept)-len(t.kept) < 4<<10 {
			t.kept = slices.Grow(t.kept, 64<<10)
		}
		n, err := t.Source.Read(t.kept[len(t.kept):cap(t.kept)])
		t.kept = t.kept[:len(t.kept)+n]
		if n == 0 && err != nil {
			return err
		}
	}
	return nil
}

func (t *JSONText) drop(size int) {
	t.Line += bytes.Count(t.kept[:size], []byte("\n"))
	t.kept = t.kept[size:]
	t.keptAt += int64(size)
}

// CatchUp drops what the decoder has read.
func (t *JSONText) CatchUp() { t.drop(int(t.Decoder.InputOffset() - t.keptAt)) }

// SkipValue starts again at the next line that can begin a value of its own.
func (t *JSONText) SkipValue() error {
	for {
		if err := t.fill(2); err != nil {
			return err
		}
		found := t.kept[0] == '\n' && !strings.ContainsRune(" \t\r\n}]", rune(t.kept[1]))
		t.drop(1)
		if found {
			t.Decoder = nil
			return nil
		}
	}
}

// FartherLine says where a value of many lines breaks. A torn line shows only on the next, which is not to blame.
func (t *JSONText) FartherLine() string {
	fault, found := errors.AsType[*json.SyntaxError](json.Unmarshal(t.kept[:t.served-t.keptAt], new(json.RawMessage)))
	if !found {
		return ""
	}
	lines := bytes.Count(t.kept[:fault.Offset], []byte("\n"))
	if lines < 2 {
		return ""
	}
	return fmt.Sprintf(" on line %d", t.Line+lines)
}

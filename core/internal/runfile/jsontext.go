package runfile

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

const maxValueBytes = 16 << 20

// jsonText feeds a decoder. It keeps the text of the record at hand, to count lines and to go on after a torn one.
type jsonText struct {
	source  io.Reader
	decoder *json.Decoder // nil until it is needed
	kept    []byte
	keptAt  int64 // where kept begins in the decoder's input
	served  int64 // how much the decoder has had
	line    int   // on which kept begins
}

// resume readies the decoder for a value at the top of the file.
func (t *jsonText) resume() {
	if t.decoder == nil {
		t.keptAt = 0
		t.served = 0
		t.decoder = json.NewDecoder(t)
		t.decoder.UseNumber()
	}
	t.decoder.More() // passes over white space
	t.catchUp()
}

// peekLine gives the text up to the end of the next line that is not blank, or nil if it is long. With wait false it is also
// nil for a line that has begun and not ended, which in a growing log may hold a whole record.
func (t *jsonText) peekLine(wait bool) []byte {
	const longest = 32 << 10
	if t.decoder != nil {
		t.catchUp()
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

// bypass drops text that was read without the decoder, which then has to start afresh.
func (t *jsonText) bypass(size int) {
	t.drop(size)
	t.decoder = nil
}

// Read stops the decoder from buffering one endless value.
func (t *jsonText) Read(p []byte) (int, error) {
	room := maxValueBytes - (t.served - t.decoder.InputOffset())
	if room < 0 {
		return 0, request.Errorf(request.LimitExceeded,
			`a value near line %d is larger than %d MiB; a list of runs belongs at the top or under "runs"`, t.line, maxValueBytes>>20)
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
func (t *jsonText) fill(size int) error {
	for len(t.kept) < size {
		if cap(t.kept)-len(t.kept) < 4<<10 {
			t.kept = slices.Grow(t.kept, 64<<10)
		}
		n, err := t.source.Read(t.kept[len(t.kept):cap(t.kept)])
		t.kept = t.kept[:len(t.kept)+n]
		if n == 0 && err != nil {
			return err
		}
	}
	return nil
}

func (t *jsonText) drop(size int) {
	t.line += bytes.Count(t.kept[:size], []byte("\n"))
	t.kept = t.kept[size:]
	t.keptAt += int64(size)
}

// catchUp drops what the decoder has read.
func (t *jsonText) catchUp() { t.drop(int(t.decoder.InputOffset() - t.keptAt)) }

// skipValue starts again at the next line that can begin a value of its own.
func (t *jsonText) skipValue() error {
	for {
		if err := t.fill(2); err != nil {
			return err
		}
		found := t.kept[0] == '\n' && !strings.ContainsRune(" \t\r\n}]", rune(t.kept[1]))
		t.drop(1)
		if found {
			t.decoder = nil
			return nil
		}
	}
}

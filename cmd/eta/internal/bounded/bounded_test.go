package bounded

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadTakesAllUpToTheLimit(t *testing.T) {
	for _, size := range []int{0, 1, 4096, 50_000} {
		text := strings.Repeat("abcdefg", size)[:size]
		pieces, err := Read(iotest.HalfReader(strings.NewReader(text)), size)
		if err != nil {
			t.Fatal(size, err)
		}
		if got, _ := io.ReadAll(pieces); string(got) != text {
			t.Errorf("%d bytes came back changed", size)
		}
		if _, err := Read(strings.NewReader(text+"x"), size); !errors.Is(err, ErrTooLarge) {
			t.Error(size, err)
		}
	}
	if _, err := Read(iotest.ErrReader(io.ErrUnexpectedEOF), 9); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error("an input that is cut off gave", err)
	}
}

package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"reflect"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

const (
	bufferSize    = 64 << 10
	byteOrderMark = "\ufeff"
)

// Lines decodes the file's lines, each as a struct with json tags, in memory that does not grow with a
// line's length. Long strings are cut short. A line that is torn, or is not a JSON object, comes as nil.
// The struct is reused for the next line.
func Lines[Line any](file *File) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		wanted := fieldsOf(reflect.TypeFor[Line]())
		source := bufio.NewReaderSize(file.content, bufferSize)
		var line abridger
		var decoded Line
		for more := true; more; {
			line.reset(wanted)
			err := readLine(source, &line)
			if err != nil && !errors.Is(err, io.EOF) {
				file.err = err
				return
			}
			more = err == nil
			if len(line.kept) == 0 {
				continue
			}
			next := &decoded
			if !decode(&line, next) {
				next = nil
				file.tornLines++
			}
			if !yield(next) {
				return
			}
		}
	}
}

func readLine(source *bufio.Reader, line *abridger) error {
	for {
		piece, err := source.ReadSlice('\n')
		line.write(piece)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func decode[Line any](line *abridger, into *Line) bool {
	text := bytes.TrimPrefix(line.kept, []byte(byteOrderMark))
	if line.tooLarge || !bytes.HasPrefix(text, []byte("{")) {
		return false
	}
	var empty Line
	*into = empty
	return Unmarshal(text, into) == nil
}

// Unmarshal leaves out members of an unexpected kind, as lines of other types reuse the same names.
func Unmarshal(text []byte, value any) error {
	// This decoder is several times faster than the standard one, but gives up at such a member.
	if fastjson.Unmarshal(text, value) == nil {
		return nil
	}
	err := json.Unmarshal(text, value)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

// ParseTime reads a line's timestamp. It gives false for one that is missing or malformed.
func ParseTime(stamp string) (time.Time, bool) {
	at, err := time.Parse(time.RFC3339Nano, stamp)
	return at, err == nil
}

// Milliseconds converts a figure from a file. One that is negative or over a year gives zero.
func Milliseconds(count float64) time.Duration {
	const year = 365 * 24 * 60 * 60 * 1000
	if count < 0 || count > year {
		return 0
	}
	return time.Duration(count * float64(time.Millisecond))
}

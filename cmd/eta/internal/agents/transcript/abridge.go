package transcript

import (
	"bytes"
	"reflect"
	"strings"
	"unicode/utf8"
)

const (
	// maxText is how many characters of a string are kept: the longest prompt that is counted, and room for
	// the markup round a command.
	maxText = maxPromptChars + 500
	// maxTextBytes allows for characters written as two \u escapes.
	maxTextBytes = 12 * maxText
	// maxAbridged bounds what is kept of one line, and maxDepth how deeply that may nest.
	maxAbridged = 2 << 20
	maxDepth    = 100
)

// fields names the members to keep of an object, or of each object in an array, and what to keep of each.
type fields map[string]fields

// fieldsOf gives the members that decoding into a type would use.
func fieldsOf(kind reflect.Type) fields {
	for kind.Kind() == reflect.Slice || kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	if kind.Kind() != reflect.Struct {
		return nil
	}
	wanted := fields{}
	for field := range kind.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			wanted[name] = fieldsOf(field.Type)
		}
	}
	return wanted
}

// abridger copies one line of JSON, a piece at a time, without its unwanted members and with long strings
// cut short. A JSON decoder would hold the whole line, and most of a transcript is tool output that it would
// be slow to check.
type abridger struct {
	kept     []byte
	tooLarge bool
	// open has the wanted members of each open object or array, and next those of the value to come.
	open []fields
	next fields

	inString    bool
	escaped     bool // the last piece ended in a backslash that escapes the next byte
	stringStart int  // in kept

	dropping  bool
	dropDepth int
}

func (a *abridger) reset(wanted fields) {
	*a = abridger{kept: a.kept[:0], open: a.open[:0], next: wanted}
}

func (a *abridger) write(piece []byte) {
	for len(piece) > 0 && !a.tooLarge {
		switch {
		case a.inString:
			piece = a.passString(piece)
		case a.dropping:
			piece = a.drop(piece)
		default:
			a.keep(piece[0])
			piece = piece[1:]
			a.tooLarge = len(a.kept) > maxAbridged || len(a.open) > maxDepth
		}
	}
}

func (a *abridger) keep(c byte) {
	switch c {
	case ' ', '\t', '\r', '\n':
		return
	case '"':
		a.inString = true
		a.stringStart = len(a.kept)
	case '{', '[':
		a.open = append(a.open, a.next)
	case '}', ']':
		if len(a.open) > 0 {
			a.next = a.open[len(a.open)-1]
			a.open = a.open[:len(a.open)-1]
		}
	case ':':
		if len(a.open) > 0 && !a.wantsMember() {
			a.kept = a.kept[:a.stringStart]
			a.dropping = true
			return
		}
	}
	a.kept = append(a.kept, c)
}

// wantsMember looks up the key that was just read.
func (a *abridger) wantsMember() bool {
	key := a.kept[a.stringStart:]
	if len(key) < len(`""`) {
		return false
	}
	inner, wanted := a.open[len(a.open)-1][string(key[1:len(key)-1])]
	a.next = inner
	return wanted
}

// drop passes over a member's value, up to its end or to a string in it.
func (a *abridger) drop(piece []byte) (rest []byte) {
	for i, c := range piece {
		switch {
		case c == '"':
			a.inString = true
			return piece[i+1:]
		case c == '{' || c == '[':
			a.dropDepth++
		case c == ',' && a.dropDepth == 0:
			a.endDrop()
			return piece[i+1:]
		case (c == '}' || c == ']') && a.dropDepth == 0:
			a.kept = bytes.TrimSuffix(a.kept, []byte(","))
			a.endDrop()
			return piece[i:]
		case c == '}' || c == ']':
			a.dropDepth--
		}
	}
	return nil
}

func (a *abridger) endDrop() {
	a.dropping = false
	a.stringStart = len(a.kept)
}

func (a *abridger) passString(piece []byte) (rest []byte) {
	end := a.closingQuote(piece)
	if !a.dropping {
		room := a.stringStart + maxTextBytes - len(a.kept)
		a.kept = append(a.kept, piece[:min(end, room)]...)
	}
	if end == len(piece) {
		return nil
	}
	a.inString = false
	if !a.dropping {
		text := a.kept[a.stringStart+1:]
		a.kept = append(a.kept[:a.stringStart+1+lengthToKeep(text)], '"')
	}
	return piece[end+1:]
}

// closingQuote gives the place of the quote that ends the open string, or else the piece's length.
func (a *abridger) closingQuote(piece []byte) int {
	from := 0
	if a.escaped {
		from = 1
	}
	for {
		length := bytes.IndexByte(piece[from:], '"')
		if length < 0 {
			a.escaped = endsInEscape(piece[from:])
			return len(piece)
		}
		if !endsInEscape(piece[from : from+length]) {
			a.escaped = false
			return from + length
		}
		from += length + 1
	}
}

func endsInEscape(text []byte) bool {
	odd := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

// lengthToKeep gives the bytes of a JSON string's first maxText characters, never splitting an escape.
func lengthToKeep(text []byte) int {
	if len(text) <= maxText {
		return len(text)
	}
	length := 0
	for chars := 0; chars < maxText && length < len(text); chars++ {
		size := characterSize(text[length:])
		if length+size > len(text) {
			break
		}
		length += size
	}
	return length
}

func characterSize(text []byte) int {
	const escapeSize = len(`\u0000`)
	switch {
	case text[0] != '\\':
		_, size := utf8.DecodeRune(text)
		return size
	case len(text) < escapeSize && bytes.HasPrefix(text, []byte(`\u`)):
		return escapeSize
	case len(text) < escapeSize || text[1] != 'u':
		return len(`\n`)
	case isHighSurrogate(text) && bytes.HasPrefix(text[escapeSize:], []byte(`\u`)):
		return 2 * escapeSize
	}
	return escapeSize
}

func isHighSurrogate(escape []byte) bool {
	return (escape[2] == 'd' || escape[2] == 'D') && strings.IndexByte("89abAB", escape[3]) >= 0
}

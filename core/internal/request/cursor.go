package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"
)

// cursor walks the objects and lists of JSON text in place, and leaves their values to encoding/json.
// A json.Decoder would copy each value whole, so a list far past its limit would take several times
// its size in memory before it could be counted.
type cursor struct {
	data []byte
	at   int
	// what names the text in an error about its syntax.
	what string
}

// peek gives the next byte that is not white space, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.data); c.at++ {
		if next := c.data[c.at]; next != ' ' && next != '\n' && next != '\r' && next != '\t' {
			return next
		}
	}
	return 0
}

func (c *cursor) take(mark byte) bool {
	if c.peek() != mark {
		return false
	}
	c.at++
	return true
}

// skip passes a value by pairing its quotes and brackets, and checks nothing else.
func (c *cursor) skip() []byte {
	first := c.peek()
	start := c.at
	switch first {
	case '"':
		c.skipString()
	case '{', '[':
		c.skipBrackets()
	default:
		for c.at < len(c.data) && !endsLiteral(c.data[c.at]) {
			c.at++
		}
	}
	return c.data[start:c.at]
}

func endsLiteral(b byte) bool {
	return b == ',' || b == '}' || b == ']' || b == ' ' || b == '\n' || b == '\r' || b == '\t'
}

func (c *cursor) skipString() {
	data, at := c.data, c.at+1
	for ; at < len(data) && data[at] != '"'; at++ {
		if data[at] == '\\' {
			at++
		}
	}
	c.at = min(at+1, len(data))
}

func (c *cursor) skipBrackets() {
	for depth := 0; c.at < len(c.data); {
		switch c.data[c.at] {
		case '"':
			c.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		c.at++
		if depth == 0 {
			return
		}
	}
}

// value takes the next value, which must be valid.
func (c *cursor) value() ([]byte, error) {
	raw := c.skip()
	if !json.Valid(raw) {
		return nil, c.malformed()
	}
	return raw, nil
}

// stream lets read take the next value from a decoder.
func (c *cursor) stream(read func(*json.Decoder) error) error {
	decoder := json.NewDecoder(bytes.NewReader(c.data[c.at:]))
	err := read(decoder)
	c.at += int(decoder.InputOffset())
	return err
}

// decode reads the next value in place. Only a value that is not valid goes to a decoder, which says best why.
func (c *cursor) decode(into any) error {
	start := c.at
	err := json.Unmarshal(c.skip(), into)
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed {
		return err
	}
	c.at = start
	return c.stream(func(decoder *json.Decoder) error { return decoder.Decode(into) })
}

// eachElement calls read to take each value of the list that comes next.
func (c *cursor) eachElement(read func(index int) error) error { return c.each('[', ']', read) }

// eachKey calls read to take each value of the object that comes next.
func (c *cursor) eachKey(read func(key string) error) error {
	return c.each('{', '}', func(int) error {
		key, err := c.value()
		if err != nil {
			return err
		}
		if key[0] != '"' || !c.take(':') {
			return c.malformed()
		}
		return read(textOf(key))
	})
}

func (c *cursor) each(opening, closing byte, read func(index int) error) error {
	if !c.take(opening) {
		return c.malformed()
	}
	for index := 0; !c.take(closing); index++ {
		if index > 0 && !c.take(',') {
			return c.malformed()
		}
		if err := read(index); err != nil {
			return err
		}
	}
	return nil
}

// skimList is eachElement for a pass that leaves faults of syntax to a later one, and just stops at them.
func (c *cursor) skimList(read func() error) error {
	if !c.take('[') || c.take(']') {
		return nil
	}
	for more := true; more; more = c.take(',') {
		if err := read(); err != nil {
			return err
		}
	}
	c.take(']')
	return nil
}

// skimObject is to eachKey what skimList is to eachElement.
func (c *cursor) skimObject(read func(key []byte) error) error {
	for more := c.take('{'); more && c.peek() == '"'; more = c.take(',') {
		quoted := c.skip()
		if !c.take(':') {
			return nil
		}
		key := quoted[1 : len(quoted)-1]
		if bytes.IndexByte(key, '\\') >= 0 {
			key = []byte(textOf(quoted))
		}
		if err := read(key); err != nil {
			return err
		}
	}
	c.take('}')
	return nil
}

// malformed has encoding/json say what is wrong with the text.
func (c *cursor) malformed() error {
	err := json.Unmarshal(c.data, new(struct{}))
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
		return explain(err, c.what)
	}
	return Errorf(BadRequest, "%s must be a JSON object", c.what)
}

// textOf gives a valid string's content, and any other valid value as it is written.
func textOf(raw []byte) string {
	if raw[0] != '"' {
		return string(raw)
	}
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1 : len(raw)-1])
	}
	var text string
	_ = json.Unmarshal(raw, &text) // it is valid
	return text
}

package runjson

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"
)

// scanner takes JSON values from text. At anything that it does not expect it gives up, after which
// its results mean nothing.
type scanner struct {
	data   []byte
	at     int
	gaveUp bool
}

func (s *scanner) require(expected bool) {
	if !expected {
		s.gaveUp = true
	}
}

// peek gives the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if next := s.data[s.at]; next > ' ' || next != ' ' && next != '\n' && next != '\r' && next != '\t' {
			return next
		}
	}
	return 0
}

func (s *scanner) take(mark byte) bool {
	if s.peek() != mark {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(mark byte) { s.require(s.take(mark)) }

// key takes an object's key and its colon. Escapes are left in, so such a key matches no field.
func (s *scanner) key() []byte {
	if s.peek() != '"' {
		return nil
	}
	data, start := s.data, s.at+1
	end := start
	for end < len(data) && data[end] != '"' {
		end++
	}
	if end+1 >= len(data) || data[end+1] != ':' {
		return nil
	}
	s.at = end + 2
	return data[start:end]
}

// quoted takes a string with its quotes. A plain one is printable ASCII with no escape.
func (s *scanner) quoted() (quoted []byte, plain bool) {
	if s.peek() != '"' {
		s.gaveUp = true
		return nil, false
	}
	data, start := s.data, s.at
	plain = true
	for end := start + 1; end < len(data); end++ {
		switch next := data[end]; {
		case next == '"':
			s.at = end + 1
			return data[start:s.at], plain
		case next == '\\':
			plain = false
			end++
		case next < ' ' || next >= utf8.RuneSelf:
			plain = false
		}
	}
	s.gaveUp = true
	return nil, false
}

// text takes a string. One that equals likely takes no memory of its own.
func (s *scanner) text(likely string) string {
	quoted, plain := s.quoted()
	if !plain {
		var text string
		s.require(json.Unmarshal(quoted, &text) == nil)
		return text
	}
	content := quoted[1 : len(quoted)-1]
	if string(content) == likely {
		return likely
	}
	return string(content)
}

func (s *scanner) boolean() bool {
	word := "false"
	value := s.peek() == 't'
	if value {
		word = "true"
	}
	if !bytes.HasPrefix(s.data[s.at:], []byte(word)) {
		s.gaveUp = true
		return false
	}
	s.at += len(word)
	return value
}

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

// number takes a number that has no sign and no exponent.
func (s *scanner) number() float64 {
	first := s.peek()
	start := s.at
	value, digits := s.digits(0)
	s.require(digits == 1 || digits > 1 && first != '0')
	scale := 1.0
	if s.at < len(s.data) && s.data[s.at] == '.' {
		s.at++
		var decimals int
		value, decimals = s.digits(value)
		s.require(decimals > 0)
		digits += decimals
		for range decimals {
			scale *= 10
		}
	}
	if digits <= exactDigits {
		// Both are exact, so their quotient is the nearest float64.
		return float64(value) / scale
	}
	long, err := strconv.ParseFloat(string(s.data[start:s.at]), 64)
	s.require(err == nil)
	return long
}

// digits appends the digits that come next to a value.
func (s *scanner) digits(value int64) (extended int64, count int) {
	rest := s.data[s.at:]
	for count < len(rest) && rest[count]-'0' <= 9 {
		value = 10*value + int64(rest[count]-'0')
		count++
	}
	s.at += count
	return value, count
}

// flatObject takes the text from an opening brace to the first closing one outside a string, unchecked.
func (s *scanner) flatObject() []byte {
	s.require(s.peek() == '{')
	start := s.at
	for !s.gaveUp {
		switch s.peek() {
		case '}':
			s.at++
			return s.data[start:s.at]
		case '"':
			s.quoted()
		case 0:
			s.gaveUp = true
		default:
			s.at++
		}
	}
	return nil
}

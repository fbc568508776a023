package syntax

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// MembersOf cuts up a valid JSON object or list, with room for so many members. They share its text.
func MembersOf(valid string, room int) Members { return firstMembersOf(valid, room, math.MaxInt) }

func firstMembersOf(valid string, room, most int) Members {
	texts := make([]string, 2*room)
	m := Members{Names: texts[:0:room], Cells: texts[room:room], Kinds: make([]Kind, 0, room), isList: valid[0] == '['}
	rest := skipPunctuation(valid[1:])
	for rest[0] != '}' && rest[0] != ']' && len(m.Names) < most {
		var name, value string
		if m.isList {
			name = strconv.Itoa(len(m.Names))
		} else {
			name, rest = cutValue(rest)
			name, _ = CellOf(name)
		}
		value, rest = cutValue(rest)
		cell, kind := CellOf(value)
		m.Add(name, cell, kind)
	}
	return m
}

// cutValue takes the first value off the rest of a valid object or list, with the punctuation after it.
func cutValue(text string) (value, rest string) {
	end := 0
	switch text[0] {
	case '"':
		end = stringEnd(text, 0)
	case '{', '[':
		end = bracketsEnd(text)
	default:
		for !isPunctuation(text[end]) && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return text[:end], skipPunctuation(text[end:])
}

func stringEnd(text string, opening int) int {
	at := opening + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

func bracketsEnd(text string) int {
	depth := 1
	at := 1
	for ; depth > 0; at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return at
}

func isPunctuation(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

func skipPunctuation(text string) string {
	for isPunctuation(text[0]) {
		text = text[1:]
	}
	return text
}

// CellOf gives the content of a valid JSON value.
func CellOf(valid string) (string, Kind) {
	switch valid[0] {
	case 'n':
		return "", Literal
	case '{', '[':
		return valid, Nested
	case '"':
		return unquoteJSON(valid), Quoted
	}
	return valid, Literal
}

func unquoteJSON(valid string) string {
	if strings.IndexByte(valid, '\\') < 0 {
		return valid[1 : len(valid)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(valid), &text)
	return text
}

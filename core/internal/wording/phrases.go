// Package wording turns numbers into the sentences, risks and notes of an answer.
package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// agree picks the words that go with a count.
func agree(n int, one, many string) string { return choose(n == 1, one, many) }

func choose(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func round(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

func sentences(parts ...string) string { return joinNonEmpty(" ", parts...) }

// joinNonEmpty leaves out the parts that are empty.
func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// capital starts a sentence with a phrase whose first word is eta's own.
func capital(phrase string) string {
	if phrase == "" {
		return ""
	}
	return strings.ToUpper(phrase[:1]) + phrase[1:]
}

// named quotes a user's name unless it reads as one word.
func named(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	inQuotes := quoted(name)
	escapedOrCut := inQuotes != `"`+name+`"`
	if !unicode.IsLetter(first) || strings.Contains(name, " ") || escapedOrCut {
		return inQuotes
	}
	return name
}

// quoted keeps a user's name on one line and of a length that fits a sentence.
func quoted(name string) string {
	const most = 80
	if letters := []rune(name); len(letters) > most {
		// Long names, such as paths and commands, differ at either end.
		name = string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2:])
	}
	return fmt.Sprintf("%q", name)
}

func quotedAll(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = quoted(name)
	}
	return names
}

// firstFew keeps a sentence short however long the list is.
func firstFew(items []string) string {
	const most = 4
	if len(items) <= most {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
}

func didYouMean(nearest ...string) string {
	if cmp.Or(nearest...) == "" {
		return ""
	}
	names := quotedAll(nearest)
	last := len(nearest) - 1
	return " Did you mean " + joinNonEmpty(" or ", strings.Join(names[:last], ", "), names[last]) + "?"
}

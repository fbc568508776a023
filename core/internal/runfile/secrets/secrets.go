// Package secrets hides the passwords and tokens in a command line before it is stored.
package secrets

import (
	"slices"
	"strings"

	"github.com/eta/eta/core/internal/runfile/parse"
)

const (
	hidden = "***"
	// CommandNames are the columns that hold a command line.
	CommandNames = " command cmd commandline cmdline submitline script "
	nameLetters  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
)

// Hide hides the values in a command line that are marked as secret by what stands before them:
// TOKEN=x, --password x, "api_key": "x", Authorization: Bearer x, -u me:x and https://me:x@host.
func Hide(command string) string {
	var out strings.Builder
	for rest := command; rest != ""; {
		var name string
		name, rest = parse.Span(rest, nameLetters)
		if name == "" {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		out.WriteString(name)
		if from, to := secretAfter(name, rest); to > from {
			out.WriteString(rest[:from] + hidden)
			rest = rest[to:]
		}
	}
	return out.String()
}

// secretAfter gives the bounds of the secret in the text that follows a name, or an empty range.
func secretAfter(name, rest string) (from, to int) {
	if address, isURL := strings.CutPrefix(rest, "://"); isURL {
		if end := strings.IndexAny(address, "/ \t"); end >= 0 {
			address = address[:end]
		}
		return len("://"), len("://") + strings.LastIndexByte(address, '@')
	}
	isLogin := name == "-u" || name == "--user"
	isScheme := strings.EqualFold(name, "bearer")
	if !isLogin && !isScheme && !namesSecret(name) {
		return 0, 0
	}
	value, assigned := cutAssignment(rest)
	if !assigned && !isScheme && name[0] != '-' {
		return 0, 0
	}
	value = skipBlanks(value)
	scheme, after := parse.Span(value, nameLetters)
	if parse.Among(" bearer basic token ", strings.ToLower(scheme)) && skipBlanks(after) != after {
		value = skipBlanks(after)
	}
	length := wordLength(value)
	if !assigned && strings.HasPrefix(value, "--") || isLogin && !strings.Contains(value[:length], ":") {
		return 0, 0
	}
	from = len(rest) - len(value)
	return from, from + length
}

func namesSecret(name string) bool {
	endings := strings.Fields("token key secret password passwd passphrase pwd auth authorization credential credentials cookie")
	return slices.ContainsFunc(parse.Words(name), func(word string) bool {
		return word == "pass" || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	})
}

// cutAssignment passes over the = or : after a name, and a JSON key's closing quote before it.
func cutAssignment(text string) (rest string, assigned bool) {
	rest = strings.TrimLeft(text, `\"'`)
	if strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":") {
		return rest[1:], true
	}
	return text, false
}

// skipBlanks also passes over "\ ", which is how older versions of GNU parallel quote a space.
func skipBlanks(text string) string {
	for strings.HasPrefix(text, `\ `) {
		text = text[2:]
	}
	return strings.TrimLeft(text, " \t")
}

// wordLength measures a shell word: up to its closing quote, or else to a space or a URL's next parameter.
func wordLength(text string) int {
	ends, at := " \t&", 0
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		ends, at = text[:1], 1
	}
	opening := at
	for ; at < len(text); at++ {
		if text[at] == '\\' {
			at++
		} else if strings.IndexByte(ends, text[at]) >= 0 {
			return at + opening
		}
	}
	return len(text)
}

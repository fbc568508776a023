package timed

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// With the project's part, these keep a lane's name short enough to be stored whole.
const maxProgramName, maxPlainWords, maxPlainWord = 24, 2, 16

const (
	// hidden stands for text that may be a secret.
	hidden        = "…"
	maxShownWords = 8
)

// Patterns for the words of a command. They are compiled on use, which spares every other command's start.
const (
	longOption   = `^--[a-z][a-z0-9-]{0,23}`
	shortOption  = `^-[A-Za-z]`
	jobsOption   = `^(-j|--jobs=)\d{1,3}$`
	assignment   = `^[A-Za-z_]\w*=`
	interpreters = `^((ba|da|z|k|fi)?sh|python[\d.]*|node|perl|ruby|php|pwsh|powershell|cmd|` +
		`env|sudo|nice|time|timeout|xargs|ssh)(\.exe)?$`
)

func match(pattern, word string) string { return regexp.MustCompile(pattern).FindString(word) }

// description is all that may be stored of a command in the clear.
type description struct {
	// name is the program and its first plain words, without the options: "make test".
	name []string
	// shown is the command with every value hidden: "make -j4 test", "deploy.sh prod --token=…".
	shown string
	// whole is true when nothing was hidden.
	whole bool
}

// describe stops adding words to the name at the first that may be an option's value, since that may be a secret.
func describe(words []string) description {
	program := programName(words[0])
	name, shown := []string{program}, []string{program}
	naming := true
	for _, word := range joinJobs(words[1:]) {
		text := hidden
		switch {
		case len(shown) > maxShownWords:
			naming = false
		case naming && isPlainWord(word) && len(name) <= maxPlainWords:
			name = append(name, word)
			text = word
		case strings.HasPrefix(word, "-"):
			var complete bool
			text, complete = describeOption(program, word)
			naming = naming && complete
		case match(assignment, word) == "":
			naming = false
		}
		if text != hidden || shown[len(shown)-1] != hidden {
			shown = append(shown, text)
		}
	}
	text := strings.Join(shown, " ")
	whole := !strings.Contains(text, hidden) && program == strings.TrimPrefix(words[0], "./")
	return description{name: name, shown: text, whole: whole}
}

// describeOption also says whether the option is complete, so that the next word cannot be its value.
func describeOption(program, word string) (shown string, complete bool) {
	long, short := match(longOption, word), match(shortOption, word)
	switch {
	case match(jobsOption, word) != "" || isSwitch(program, word):
		return word, true
	case word == long || word == short:
		return word, false
	case long != "" && word[len(long)] == '=':
		return long + "=" + hidden, word != long+"="
	case short != "":
		return short + hidden, false // -race and -pSECRET look alike
	}
	return hidden, false
}

// isSwitch knows some common options that take no value.
func isSwitch(program, word string) bool {
	if program == "make" || program == "gmake" {
		return slices.Contains([]string{"-j", "-k", "-s", "-B", "--keep-going", "--silent", "--always-make"}, word)
	}
	return slices.Contains([]string{"--verbose", "--quiet", "--silent", "--release"}, word)
}

// joinJobs writes "-j 4" as "-j4".
func joinJobs(words []string) (joined []string) {
	for i, word := range words {
		if i > 0 && len(word) <= 3 && (words[i-1] == "-j" || words[i-1] == "--jobs") && match(jobsOption, "-j"+word) != "" {
			joined[len(joined)-1] = "-j" + word
			continue
		}
		joined = append(joined, word)
	}
	return joined
}

// onlyInterpreter is true of a command such as `sh -c TEXT`, whose name says nothing of the work.
func (d description) onlyInterpreter() bool {
	return len(d.name) == 1 && !d.whole && match(interpreters, d.name[0]) != ""
}

// program is what a batch's commands are likely to share: the program, or an interpreter and its script.
func (d description) program() string {
	if len(d.name) > 1 && match(interpreters, d.name[0]) != "" {
		return d.name[0] + " " + d.name[1]
	}
	return d.name[0]
}

func programName(word string) string { return fmt.Sprintf("%.*s", maxProgramName, filepath.Base(word)) }

func isPlainWord(word string) bool {
	return word != "" && len(word) <= maxPlainWord && word[0] != '-' && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	})
}

// formerName is what earlier releases called a command, such as "make #28a089". It only ever finds a lane
// that exists, since its digest has no key and would confirm a guess at a password.
func formerName(words []string) string {
	kept := []string{programName(words[0])}
	for _, word := range words[1:] {
		if len(kept) > maxPlainWords || !isPlainWord(word) {
			break
		}
		kept = append(kept, word)
	}
	if len(kept) < len(words) || kept[0] != strings.TrimPrefix(words[0], "./") {
		digest := sha256.Sum256([]byte(strings.Join(words, "\x00")))
		kept = append(kept, fmt.Sprintf("#%x", digest[:3]))
	}
	return strings.Join(kept, " ")
}

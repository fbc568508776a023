package timed

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
)

// With the project's part, these keep a lane's name short enough to be stored whole.
const maxProgramName, maxPlainWords, maxPlainWord = 24, 2, 16

func (c Command) startEvent() core.LiveEvent {
	root, name, lane := project.Root("."), commandName(c.Words), strings.TrimSpace(c.Lane)
	return core.LiveEvent{
		Type: "start", SessionID: "run-" + strings.ToLower(rand.Text()[:8]), AtOnce: true, Project: root,
		Lane: cmp.Or(lane, core.ProjectLanes(root)+"run/"+name), Label: cmp.Or(lane, name), Task: cmp.Or(lane, name),
		Item: c.Item, Tags: c.Tags, Batch: c.Batch,
	}
}

// commandName is the program and its first plain words, such as "npm run build". Options, addresses and
// long words are where secrets go, so from the first of them on only a short digest tells commands apart.
func commandName(words []string) string {
	program := strings.TrimPrefix(words[0], "./")
	kept := []string{fmt.Sprintf("%.*s", maxProgramName, filepath.Base(program))}
	for _, word := range words[1:] {
		if len(kept) > maxPlainWords || !isPlainWord(word) {
			break
		}
		kept = append(kept, word)
	}
	if len(kept) < len(words) || kept[0] != program {
		digest := sha256.Sum256([]byte(strings.Join(words, "\x00")))
		kept = append(kept, fmt.Sprintf("#%x", digest[:3]))
	}
	return strings.Join(kept, " ")
}

func isPlainWord(word string) bool {
	return word != "" && len(word) <= maxPlainWord && word[0] != '-' && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	})
}

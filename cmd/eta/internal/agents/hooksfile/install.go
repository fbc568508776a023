package hooksfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/eta/eta/internal/owner"
)

// Installation is eta's part of one agent's file.
type Installation struct {
	Path string
	// EtaFolder is where to note what Remove alone would not give back. Without it, nothing is noted.
	EtaFolder string
	// Remove takes eta's entries out, along with any list or object that this leaves empty.
	Remove func(*File)
	// DeleteIfMade has Uninstall delete a file that Install made, unless the user has since added to it.
	DeleteIfMade bool
}

// Install edits the file with add, and notes how to undo that exactly.
func (in Installation) Install(add func(*File) error) (changed bool, err error) {
	file, err := load(in.Path)
	if err != nil {
		return false, err
	}
	after, err := file.edited(add)
	if err != nil || bytes.Equal(after, file.content) {
		return false, err
	}
	if err := file.write(after); err != nil {
		return false, err
	}
	// A later install keeps the note of the first, which saw the file without eta.
	if bytes.Equal(in.without(file.content), file.content) {
		in.note(file, in.without(after))
	}
	return true, nil
}

// Uninstall takes eta out. A file that is otherwise as Install left it gets its old bytes back.
func (in Installation) Uninstall() (removed bool, err error) {
	file, err := load(in.Path)
	if err != nil {
		return false, err
	}
	after, err := file.edited(in.remove)
	if err != nil || bytes.Equal(after, file.content) {
		return false, err
	}
	undo, noted := in.patchFor(after)
	switch {
	case !noted:
		err = file.write(after)
	case undo.Made && !file.linked:
		err = os.Remove(file.path)
	default:
		err = file.write(undo.apply(after))
	}
	if err != nil {
		return false, err
	}
	in.forget()
	return true, nil
}

func (in Installation) remove(file *File) error {
	in.Remove(file)
	return nil
}

func (in Installation) without(content []byte) []byte {
	rest, _ := stored{content: content}.edited(in.remove) // Install has parsed or written it
	return rest
}

// patch turns a file that eta was taken out of into the one that eta was put in.
// It holds only the stretch that differs, because settings may contain keys.
type patch struct {
	// Digest is that of the only content which it applies to.
	Digest string `json:"sha256"`
	Made   bool   `json:"made,omitempty"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Was    []byte `json:"was"`
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func patchBetween(rest, original []byte) patch {
	shorter := min(len(rest), len(original))
	prefix := 0
	for prefix < shorter && rest[prefix] == original[prefix] {
		prefix++
	}
	suffix := 0
	for prefix+suffix < shorter && rest[len(rest)-1-suffix] == original[len(original)-1-suffix] {
		suffix++
	}
	return patch{Digest: digest(rest), From: prefix, To: len(rest) - suffix, Was: original[prefix : len(original)-suffix]}
}

func (p patch) apply(rest []byte) []byte {
	return bytes.Join([][]byte{rest[:p.From], p.Was, rest[p.To:]}, nil)
}

func (in Installation) notePath() string {
	return filepath.Join(in.EtaFolder, "installs", digest([]byte(in.Path))[:16]+".json")
}

// note ignores a failure to write: without a note, uninstall still keeps every setting.
func (in Installation) note(before stored, rest []byte) {
	in.forget()
	if in.EtaFolder == "" || bytes.Equal(rest, before.content) || before.missing && !in.DeleteIfMade {
		return
	}
	undo := patchBetween(rest, before.content)
	undo.Made = before.missing
	text, _ := json.Marshal(undo) // plain data cannot fail
	_ = owner.ReplaceFile(in.notePath(), text)
}

func (in Installation) patchFor(rest []byte) (undo patch, found bool) {
	if in.EtaFolder == "" {
		return patch{}, false
	}
	text, err := os.ReadFile(in.notePath())
	if err != nil || json.Unmarshal(text, &undo) != nil {
		return patch{}, false
	}
	inRange := 0 <= undo.From && undo.From <= undo.To && undo.To <= len(rest)
	return undo, inRange && undo.Digest == digest(rest)
}

func (in Installation) forget() {
	if in.EtaFolder != "" {
		_ = os.Remove(in.notePath()) // there is seldom one
	}
}

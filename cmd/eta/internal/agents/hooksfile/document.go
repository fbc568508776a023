// Package hooksfile edits the JSON file in which an agent keeps its hooks, so that taking eta out again
// gives back the same bytes.
package hooksfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/eta/eta/internal/owner"
)

const byteOrderMark = "\ufeff"

// File is a JSON object, edited so that all the rest keeps its bytes.
type File struct {
	root            *hujson.Object
	newline, indent string
}

// stored is a file as it was read.
type stored struct {
	// path has no link in it.
	path            string
	content         []byte
	missing, linked bool
}

func load(path string) (stored, error) {
	file := stored{path: path}
	if info, err := os.Lstat(path); err == nil {
		file.linked = info.Mode()&fs.ModeSymlink != 0
		file.path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return stored{}, fmt.Errorf("%s is a broken link (%w); mend or remove it", path, err)
		}
	}
	content, err := os.ReadFile(file.path)
	file.content = content
	file.missing = errors.Is(err, fs.ErrNotExist)
	if file.missing {
		return file, nil
	}
	return file, err
}

// edited gives the content after edit. A blank file counts as an empty object.
func (s stored) edited(edit func(*File) error) ([]byte, error) {
	before, marked := bytes.CutPrefix(s.content, []byte(byteOrderMark))
	if len(bytes.TrimSpace(before)) == 0 {
		before = []byte("{}\n")
	}
	after, err := editJSON(before, edit)
	if err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w; correct that and run this again", s.path, err)
	}
	if bytes.Equal(before, after) {
		return s.content, nil
	}
	if marked {
		after = append([]byte(byteOrderMark), after...)
	}
	return after, nil
}

// write replaces the file in one step.
func (s stored) write(content []byte) error {
	if err := owner.Require(s.path); err != nil {
		return err
	}
	if err := owner.ReplaceFile(s.path, content); err != nil {
		return fmt.Errorf("writing %s: %w", s.path, err)
	}
	return nil
}

// Read shows a file to look. A missing file is an empty one.
func Read(path string, look func(*File)) error {
	file, err := load(path)
	if err != nil {
		return err
	}
	_, err = file.edited(func(file *File) error {
		look(file)
		return nil
	})
	return err
}

func editJSON(text []byte, edit func(*File) error) ([]byte, error) {
	// hujson would also take comments, which the agents' files may not have.
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
		return nil, fmt.Errorf("line %d is not JSON in UTF-8 (%w)", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	document, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return nil, err
	}
	f := &File{root: asObject(&document), newline: "\n", indent: "  "}
	if f.root == nil {
		return nil, errors.New("it is not a JSON object")
	}
	if bytes.Contains(text, []byte("\r\n")) {
		f.newline = "\r\n"
	}
	if len(f.root.Members) > 0 {
		space := string(f.root.Members[0].Name.BeforeExtra)
		f.indent = cmp.Or(space[strings.LastIndex(space, "\n")+1:], f.indent)
	}
	if err := edit(f); err != nil {
		return nil, err
	}
	return document.Pack(), nil
}

func (f *File) lineAt(depth int) hujson.Extra {
	return hujson.Extra(f.newline + strings.Repeat(f.indent, depth))
}

// layOut writes a value of eta's own as the file would have it at a depth.
func (f *File) layOut(value any, depth int) hujson.Value {
	text, _ := json.MarshalIndent(value, strings.Repeat(f.indent, depth), f.indent) // plain data cannot fail
	laidOut, _ := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(f.newline)))
	return laidOut
}

// ensure gives an object's member, which lies at a depth, first adding it if it is missing.
func (f *File) ensure(object *hujson.Object, depth int, name string, value any) *hujson.Value {
	if member(object, name) == nil {
		if len(object.Members) == 0 {
			object.AfterExtra = f.lineAt(depth - 1)
		}
		key := hujson.Value{BeforeExtra: f.lineAt(depth), Value: hujson.String(name)}
		added := hujson.ObjectMember{Name: key, Value: f.layOut(value, depth)}
		added.Value.BeforeExtra = hujson.Extra(" ")
		object.Members = append(object.Members, added)
	}
	return member(object, name)
}

func (f *File) push(array *hujson.Array, depth int, value any) {
	if len(array.Elements) == 0 {
		array.AfterExtra = f.lineAt(depth - 1)
	}
	added := f.layOut(value, depth)
	added.BeforeExtra = f.lineAt(depth)
	array.Elements = append(array.Elements, added)
}

// member is the last of that name, which is the one that JavaScript reads.
func member(object *hujson.Object, name string) *hujson.Value {
	if object != nil {
		for i := range slices.Backward(object.Members) {
			if asText(&object.Members[i].Name) == name {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

func removeMember(object *hujson.Object, name string) {
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return asText(&m.Name) == name })
	if len(object.Members) == 0 {
		object.AfterExtra = nil
	}
}

// as gives a value's content, or zero when it is missing or of another kind.
func as[T hujson.ValueTrimmed](value *hujson.Value) (content T) {
	if value != nil {
		content, _ = value.Value.(T)
	}
	return content
}

func asObject(value *hujson.Value) *hujson.Object { return as[*hujson.Object](value) }

func asText(value *hujson.Value) string {
	if literal := as[hujson.Literal](value); literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

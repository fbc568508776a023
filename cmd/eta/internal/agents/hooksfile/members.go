package hooksfile

import "github.com/tailscale/hujson"

// find follows a path of names down from the top. It gives nil where there is no such member.
func (f *File) find(path ...string) *hujson.Value {
	value := &hujson.Value{Value: f.root}
	for _, name := range path {
		value = member(asObject(value), name)
	}
	return value
}

// Has reports whether there is a member at a path of names.
func (f *File) Has(path ...string) bool { return f.find(path...) != nil }

// Text is the string at a path, or empty.
func (f *File) Text(path ...string) string { return asText(f.find(path...)) }

// IsTrue reports whether the member at a path is true.
func (f *File) IsTrue(path ...string) bool { return as[hujson.Literal](f.find(path...)).Bool() }

// SetText replaces a member that exists.
func (f *File) SetText(text string, path ...string) { f.find(path...).Value = hujson.String(text) }

// Add gives an object that exists a member, unless it has one of that name.
func (f *File) Add(value any, path ...string) {
	last := len(path) - 1
	f.ensure(asObject(f.find(path[:last]...)), len(path), path[last], value)
}

// Remove takes a member out of an object that exists.
func (f *File) Remove(path ...string) {
	last := len(path) - 1
	removeMember(asObject(f.find(path[:last]...)), path[last])
}

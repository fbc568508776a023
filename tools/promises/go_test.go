package promises_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

// TestGoSurface also pins the JSON, which the tags of these types describe.
func TestGoSurface(t *testing.T) {
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(output(exec.Command("go", "list", "-export", "-f", "{{.Export}}", path))))
	})
	surface := goSurface{seen: map[string]bool{}}
	for _, path := range []string{"hostabi", "core", "native", "wasm/host"} {
		scope := must(packages.Import(module + path)).Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				surface.add("%s.%s %s", path, name, surface.describe(object.Type()))
			}
		}
	}
	keepsSurface(t, "go.txt", surface.features)
}

// goSurface follows exported names into every type of ours that they reach, internal ones too.
type goSurface struct {
	features []string
	seen     map[string]bool
}

func (s *goSurface) add(format string, values ...any) {
	s.features = append(s.features, strings.TrimSpace(fmt.Sprintf(format, values...)))
}

// describe leaves out the names of parameters, which no caller depends on.
func (s *goSurface) describe(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			s.describe(argument)
		}
		s.addMembers(t.Origin())
	case *types.Signature:
		return fmt.Sprintf("func(%s) (%s)", s.list(t.Params()), s.list(t.Results()))
	case interface{ Elem() types.Type }:
		s.describe(t.Elem())
	}
	return shortName(types.Unalias(t))
}

func shortName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func (s *goSurface) list(tuple *types.Tuple) string {
	var described []string
	for variable := range tuple.Variables() {
		described = append(described, s.describe(variable.Type()))
	}
	return strings.Join(described, ", ")
}

func (s *goSurface) addMembers(t *types.Named) {
	name := shortName(t)
	if owner := t.Obj().Pkg(); owner == nil || !strings.HasPrefix(owner.Path(), module) || s.seen[name] {
		return
	}
	s.seen[name] = true
	methods := types.NewMethodSet(types.NewPointer(t))
	switch shape := t.Underlying().(type) {
	case *types.Struct:
		// A new slice or map field would break a program that uses == on it.
		if types.Comparable(shape) {
			s.add("%s is comparable", name)
		}
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() || field.Embedded() {
				s.addField(name+"."+field.Name(), field.Type(), reflect.StructTag(shape.Tag(i)))
			}
		}
	case *types.Interface:
		// One more method would break every implementation.
		s.add("%s has %d methods", name, shape.NumMethods())
		methods = types.NewMethodSet(t)
	default:
		s.add("%s is %s", name, s.describe(shape))
	}
	for method := range methods.Methods() {
		if method.Obj().Exported() {
			s.add("%s.%s %s", name, method.Obj().Name(), s.describe(method.Type()))
		}
	}
}

func (s *goSurface) addField(name string, t types.Type, tag reflect.StructTag) {
	s.add("%s %s %s", name, s.describe(t), tag.Get("json"))
	for value := range strings.FieldsFuncSeq(tag.Get("enum"), func(r rune) bool { return r == ',' }) {
		s.add("%s may be %s", name, value)
	}
}

// Package tools_test checks the rules that keep the core pure and the imports one-way.
package tools_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/eta/eta/"

// mayImport lists, for each part of the project, the other parts that it may import.
var mayImport = map[string][]string{
	"hostabi":       {},
	"internal":      {"hostabi"},
	"core":          {"internal", "internal/typed", "hostabi"},
	"native":        {"core", "internal", "internal/typed", "internal/livehost", "internal/owner", "hostabi"},
	"cmd/eta":       {"native", "core", "internal", "internal/typed", "internal/livehost", "internal/owner", "hostabi"},
	"wasm":          {"wasm/internal", "core", "hostabi"},
	"wasm/host":     {"wasm/internal", "core", "hostabi"},
	"wasm/internal": {"internal", "hostabi"},
	"tools":         {"native", "core", "internal", "internal/replay", "hostabi"},

	"internal/owner":    {},
	"internal/typed":    {},
	"internal/replay":   {"core", "hostabi"},
	"internal/livehost": {"core", "hostabi"},
}

// stages are core's packages, lowest first. Each may import only those before it.
var stages = []string{
	"core/internal/portable",
	"core/internal/request",
	"core/internal/runfile",
	"core/internal/history",
	"core/internal/lanename",
	"core/internal/trend",
	"core/internal/usage",
	"core/internal/model",
	"core/internal/plan",
	"core/internal/precedent",
	"core/internal/sim",
	"core/internal/verdict",
	"core/internal/formula",
	"core/internal/hermes",
	"core/internal/evidence",
	"core/internal/forecast",
	"core/internal/wording",
	"core/internal/backtest",
	"core/internal/live",
	"core",
}

// purePackages do no I/O of their own and are small enough for the .wasm.
var purePackages = strings.Fields(`
	bufio bytes cmp container/heap crypto/sha256 encoding encoding/base64 encoding/binary encoding/csv
	encoding/hex encoding/json encoding/xml errors fmt hash hash/fnv io iter maps math math/bits math/rand/v2
	net/url path reflect slices sort strconv strings time unicode unicode/utf16 unicode/utf8`)

var pureLibraries = []string{"golang.org/x/text", "github.com/agnivade/levenshtein", "github.com/kballard/go-shellquote"}

// impureNames are the members of pure packages that reach the clock, the machine or the terminal.
var impureNames = map[string][]string{
	"time": strings.Fields("Now Since Until Local Sleep After AfterFunc Tick NewTicker NewTimer"),
	"fmt":  strings.Fields("Print Printf Println Scan Scanf Scanln"),
	"math/rand/v2": strings.Fields("N Int IntN Int32 Int32N Int64 Int64N Uint UintN Uint32 Uint32N Uint64 Uint64N Float32 Float64 " +
		"NormFloat64 ExpFloat64 Perm Shuffle"),
}

// TestArchitecture reads the source itself, so that files for every platform are checked.
func TestArchitecture(t *testing.T) {
	root, checked := os.DirFS(".."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if base := entry.Name(); entry.IsDir() && name != "." && (base[0] == '.' || base == "node_modules" || base == "testdata") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		checked++
		for _, fault := range faults(t, name, string(source)) {
			t.Errorf("%s %s", name, fault)
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

func TestEachRuleCatchesItsFault(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"core/a.go", `import "` + module + `native"`, "against the direction"},
		{"cmd/eta/a.go", `import "` + module + `wasm/host"`, "against the direction"},
		{"core/internal/request/a.go", `import "` + module + `core/internal/wording"`, "against the direction"},
		{"core/internal/wording/a.go", `import "` + module + `core"`, "against the direction"},
		{"native/a.go", `import "github.com/tetratelabs/wazero/api"`, "only wasm/host"},
		{"hostabi/a.go", `import "golang.org/x/text/cases"`, "standard library"},
		{"core/a.go", `import "os"`, "not on the list"},
		{"core/a.go", `import clock "time"; func f() { _ = clock.Now }`, "uses time.Now"},
		{"core/a.go", `import "math/rand/v2"; func f() { rand.IntN(2) }`, "uses math/rand/v2.IntN"},
		{"core/a.go", `var count int`, "package-level var"},
		{"core/internal/extra/a.go", ``, "add it to stages"},
		{"extra/a.go", ``, "add it to mayImport"},
	} {
		if got := faults(t, c.name, "package p; "+c.source); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.name, c.source, got, c.want)
		}
	}
}

func faults(t *testing.T, name, source string) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	dir := path.Dir(name)
	switch {
	case partOf(dir) == "":
		return []string{"is in no known part of the project: add it to mayImport"}
	case partOf(dir) == "core" && stageOf(dir) < 0:
		return []string{"is in no known stage of core: add it to stages"}
	}
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		local := path.Base(strings.TrimSuffix(imported, "/v2"))
		if spec.Name != nil {
			local = spec.Name.Name
		}
		imports[local] = imported
		if fault := importFault(dir, imported); fault != "" {
			found = append(found, "imports "+imported+": "+fault)
		}
	}
	if partOf(dir) == "core" {
		found = append(found, impurities(file, imports)...)
	}
	return found
}

func importFault(dir, imported string) string {
	part := partOf(dir)
	if target, ours := strings.CutPrefix(imported, module); ours {
		allowed := partOf(target) == part || slices.Contains(mayImport[part], partOf(target))
		if !allowed || part == "core" && stageOf(target) > stageOf(dir) {
			return "against the direction of imports"
		}
		return ""
	}
	host, _, _ := strings.Cut(imported, "/")
	pure := slices.Contains(purePackages, imported) ||
		slices.ContainsFunc(pureLibraries, func(library string) bool { return within(imported, library) })
	switch {
	case within(imported, "github.com/tetratelabs/wazero") && part != "wasm/host":
		return "only wasm/host may"
	case part == "hostabi" && strings.Contains(host, "."):
		return "hostabi needs only the standard library"
	case part == "core" && !pure:
		return "not on the list of pure packages"
	}
	return ""
}

func impurities(file *ast.File, imports map[string]string) (found []string) {
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR {
			found = append(found, "declares a package-level var")
		}
	}
	for node := range ast.Preorder(file) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if owner, ok := selector.X.(*ast.Ident); ok && slices.Contains(impureNames[imports[owner.Name]], selector.Sel.Name) {
			found = append(found, "uses "+imports[owner.Name]+"."+selector.Sel.Name)
		}
	}
	return found
}

// partOf gives the longest key of mayImport that holds dir.
func partOf(dir string) (part string) {
	for candidate := range mayImport {
		if within(dir, candidate) && len(candidate) > len(part) {
			part = candidate
		}
	}
	return part
}

func stageOf(dir string) int {
	return slices.IndexFunc(stages, func(stage string) bool { return dir == stage || stage != "core" && within(dir, stage) })
}

func within(dir, parent string) bool { return strings.HasPrefix(dir+"/", parent+"/") }

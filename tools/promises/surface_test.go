// Package promises_test holds later versions to what this one offers and stores (docs/contributing.md#compatibility).
package promises_test

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module, released = "github.com/eta/eta/", "../../testdata/released"

var update = flag.Bool("update", false, "add new features to the lists in testdata/released")

var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "eta-promises")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// keepsSurface compares features with a list, which -update only ever adds to.
func keepsSurface(t *testing.T, list string, features []string) {
	t.Helper()
	path := filepath.Join(released, list)
	promised := strings.FieldsFunc(string(must(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, feature := range promised {
		if !slices.Contains(features, feature) {
			t.Errorf("gone or changed, which breaks programs that use it: %s", feature)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(features, promised...))))
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, feature := range all {
		if !slices.Contains(promised, feature) {
			t.Errorf("new; hide it, or promise it with go test ./tools/promises -update: %s", feature)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func output(command *exec.Cmd, environment ...string) string {
	var complaints strings.Builder
	command.Env, command.Stderr = append(os.Environ(), environment...), &complaints
	printed, err := command.Output()
	if err != nil {
		log.Panicf("%v: %v\n%s", command.Args, err, &complaints)
	}
	return string(printed)
}

var binary = sync.OnceValue(func() string {
	path := filepath.Join(scratch, "eta.exe")
	output(exec.Command("go", "build", "-o", path, module+"cmd/eta"))
	return path
})

func eta(home string, args ...string) string {
	command := exec.Command(binary(), args...)
	command.Dir = home // a kept live run names its store by a relative path
	return output(command, "ETA_HOME="+home, "HERMES_HOME=")
}

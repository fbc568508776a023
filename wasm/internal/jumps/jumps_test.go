package jumps

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// wasm/host's tests run the real module shortened. This program does what that module seldom does.
func TestAShortenedProgramDoesTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "program.wasm")
	build := exec.Command("go", "build", "-trimpath", "-o", path, "./testdata/program")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	shortened := Shorten(program)
	if len(shortened) > len(program)*98/100 {
		t.Errorf("%d bytes became %d; has Go changed how it compiles jumps?", len(program), len(shortened))
	}
	const want = "depth 1500\nrecovered 100 nil pointers\nrecovered 100 bad indexes\nreceived 4950\n"
	for name, module := range map[string][]byte{"original": program, "once": shortened, "twice": Shorten(shortened)} {
		if got := run(t, module); got != want {
			t.Errorf("%s printed %q", name, got)
		}
	}
}

func run(t *testing.T, module []byte) string {
	t.Helper()
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var output bytes.Buffer
	if _, err := runtime.InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithStderr(&output)); err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}
	return output.String()
}

// moduleOf holds one function with no locals.
func moduleOf(code string) []byte {
	section := appendSized([]byte{1}, []byte("\x00"+code))
	return appendSized([]byte(header+"\x0a"), section)
}

const (
	// A loop and two blocks, with a table that sends 0 to the first basic block and 1 to the second.
	blocks, table = "\x03\x40\x02\x40\x02\x40", "\x20\x00\x0e\x01\x00\x01\x0b"
	entry         = "\x20\x00\x45\x0d\x00"
	ending        = "\x0b\x00\x00\x00\x0b"
	// The first basic block jumps to the second under an if, and the second jumps back.
	forward, backward = "\x20\x01\x04\x40\x41\x01\x21\x00\x0c\x02\x0b\x0b", "\x41\x00\x21\x00\x0c\x00"
)

func TestOnlyForwardJumpsAreReplaced(t *testing.T) {
	got := Shorten(moduleOf(blocks + table + forward + backward + ending))
	want := moduleOf(blocks + entry + table + "\x20\x01\x0d\x00\x0b" + backward + ending)
	if !bytes.Equal(got, want) {
		t.Errorf("\n got %x\nwant %x", got, want)
	}
}

func TestWhatIsNotRecognisedStays(t *testing.T) {
	known := moduleOf(blocks + table + forward + backward + ending)
	for name, module := range map[string][]byte{
		"no module":         []byte("<html>"),
		"cut short":         known[:len(known)-1],
		"no table":          moduleOf("\x41\x2a\x0b"),
		"an unknown opcode": moduleOf(blocks + table + forward + "\xfd\x00" + ending),
	} {
		if got := Shorten(module); !bytes.Equal(got, module) {
			t.Errorf("%s: got %x", name, got)
		}
	}
}

// FuzzShorten looks for panics, as a host may be handed any file.
func FuzzShorten(f *testing.F) {
	f.Add(blocks + table + forward + backward + ending)
	f.Fuzz(func(t *testing.T, code string) {
		if got := Shorten(moduleOf(code)); !bytes.HasPrefix(got, []byte(header)) {
			t.Errorf("got %x", got)
		}
	})
}

package promises_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func TestABISurface(t *testing.T) {
	path := filepath.Join(t.TempDir(), "eta.wasm")
	output(exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", "-o", path, module+"wasm"), "GOOS=wasip1",
		"GOARCH=wasm")
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	compiled := must(runtime.CompileModule(t.Context(), must(os.ReadFile(path))))

	var features []string
	for _, function := range compiled.ImportedFunctions() {
		if namespace, name, _ := function.Import(); namespace != "wasi_snapshot_preview1" {
			features = append(features, fmt.Sprintf("import %s.%s%s", namespace, name, signature(function)))
		}
	}
	// One more import would keep every host from loading the module.
	features = append(features, fmt.Sprintf("version %d has %d imports", hostabi.Version, len(features)))
	for name, function := range compiled.ExportedFunctions() {
		features = append(features, "export "+name+signature(function))
	}
	for name := range compiled.ExportedMemories() {
		features = append(features, "export "+name)
	}
	for _, op := range core.Ops() {
		features = append(features, fmt.Sprintf("op %s(%v) %v", op.Name, op.Args, op.Reply))
	}
	keepsSurface(t, "abi.txt", features)
}

func signature(function api.FunctionDefinition) string {
	names := func(values []api.ValueType) (names []string) {
		for _, value := range values {
			names = append(names, api.ValueTypeName(value))
		}
		return names
	}
	return fmt.Sprint(names(function.ParamTypes()), names(function.ResultTypes()))
}

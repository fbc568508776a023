package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// scratch holds the module and the compilation cache that the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "eta-wasm")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// etaWasm builds the real module with the documented command.
var etaWasm = sync.OnceValue(func() []byte {
	// Listing the module's sources makes go test's cache notice when they change.
	if _, err := os.ReadDir(".."); err != nil {
		panic(err)
	}
	path := filepath.Join(scratch, "eta.wasm")
	build := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", "-o", path,
		"github.com/eta/eta/wasm")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building eta.wasm: %v\n%s", err, output))
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return wasm
})

func cacheDir() string { return filepath.Join(scratch, "cache") }

func open(t testing.TB, options host.Options) *host.Module {
	t.Helper()
	options.CacheDir = cacheDir()
	module, err := host.Open(t.Context(), etaWasm(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := module.Close(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return module
}

func call(t testing.TB, module *host.Module, h hostabi.Host, request string) string {
	t.Helper()
	reply, err := module.Call(t.Context(), h, []byte(request))
	if err != nil {
		t.Fatal(err)
	}
	return string(reply)
}

const estimate = `{"op":"estimate","args":{"lane":"writer","remaining_items":24}}`

// inventedWorld has count runs of the lane writer, one starting every ten minutes.
func inventedWorld(count int) *world {
	const now = 1799150400
	random := rand.New(rand.NewPCG(uint64(count), 1))
	w := &world{At: new(hostabi.Instant(now)), Zone: "Europe/Dublin", Stored: make(hostabi.Runs, count)}
	for i := range w.Stored {
		w.Stored[i] = hostabi.Run{
			Lane:            "writer",
			StartedAt:       hostabi.Instant(now - 600*(count-i)),
			DurationSeconds: float64(200 + random.IntN(300)),
			Success:         random.IntN(10) > 0,
		}
	}
	return w
}

// carrying puts w into a request that has no world.
func carrying(t testing.TB, request string, w *world) string {
	t.Helper()
	data, err := json.Marshal(w)
	if err != nil {
		t.Fatal(err)
	}
	return `{"world":` + string(data) + "," + request[1:]
}

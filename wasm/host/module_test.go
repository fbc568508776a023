package host_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/host"
)

// assertAnswers checks that module gives the native estimate over count runs.
func assertAnswers(t *testing.T, module *host.Module, count int) {
	t.Helper()
	w := inventedWorld(count)
	got, err := module.Call(t.Context(), w, []byte(estimate))
	if want := core.Call(w, []byte(estimate)); err != nil || !slices.Equal(got, want) || !strings.Contains(string(got), "likely_at") {
		t.Errorf("%d runs: %v\n got %s\nwant %s", count, err, got, want)
	}
}

func TestOpenRefusesOtherModules(t *testing.T) {
	const empty = "\x00asm\x01\x00\x00\x00"
	const version42 = empty +
		"\x01\x05\x01\x60\x00\x01\x7f" + // one type: () -> i32
		"\x03\x02\x01\x00" + // one function of that type
		"\x07\x13\x01\x0feta_abi_version\x00\x00" + // exported
		"\x0a\x06\x01\x04\x00\x41\x2a\x0b" // that returns 42
	for wasm, want := range map[string]string{
		version42:  "ABI version 42 and this host needs version 1",
		empty:      "does not export eta_abi_version",
		"not wasm": "cannot be compiled",
	} {
		if _, err := host.Open(t.Context(), []byte(wasm), host.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOpenRefusesBadOptions(t *testing.T) {
	for want, options := range map[string]host.Options{
		"MaxInstances": {MaxInstances: -1},
		"CacheDir":     {CacheDir: "module_test.go"},
		"over limit":   {MemoryLimit: 1 << 20},
	} {
		if _, err := host.Open(t.Context(), etaWasm(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCacheDirIsFilled(t *testing.T) {
	open(t, host.Options{})
	if entries, err := os.ReadDir(cacheDir()); err != nil || len(entries) == 0 {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestInstanceTrappedAtTheMemoryLimitIsReplaced(t *testing.T) {
	module, big := open(t, host.Options{MemoryLimit: 16 << 20, MaxInstances: 1}), inventedWorld(100_000)
	// The limit is met while decoding a request, inside an import, and while allocating a request.
	const everyRun = `{"op":"history"}`
	for _, request := range []string{carrying(t, estimate, inventedWorld(50_000)), everyRun, strings.Repeat(" ", 20<<20)} {
		_, err := module.Call(t.Context(), big, []byte(request))
		if err == nil || !strings.Contains(err.Error(), "out of memory at the limit of 16 MiB") {
			t.Errorf("got %v", err)
		}
		if idle := module.IdleMemory(); len(idle) != 0 {
			t.Errorf("the trapped instance was kept: %v", idle)
		}
		assertAnswers(t, module, 20)
	}
}

func TestDefaultLimitHolds200000Runs(t *testing.T) {
	if testing.Short() {
		t.Skip("decodes 16 MB of JSON under wazero")
	}
	module, request := open(t, host.Options{}), carrying(t, estimate, inventedWorld(200_000))
	if got := call(t, module, nil, request); got != string(core.Call(nil, []byte(request))) || !strings.Contains(got, "likely_at") {
		t.Errorf("got %s", got)
	}
	if idle := module.IdleMemory(); len(idle) != 0 {
		t.Errorf("the grown instance was kept: %v", idle)
	}
}

func TestBuffersAreFreed(t *testing.T) {
	// Together these requests and host replies are each as large as the limit.
	module, padding := open(t, host.Options{MemoryLimit: 32 << 20}), strings.Repeat("x", 512<<10)
	h := faulty{inventedWorld(1), "Now", func() error { return errors.New(padding) }}
	for range 64 {
		if got := call(t, module, h, estimate+strings.Repeat(" ", len(padding))); !strings.Contains(got, `"host_error"`) {
			t.Fatalf("got %.200s", got)
		}
	}
}

func TestPanicsBecomeErrorReplies(t *testing.T) {
	module := open(t, host.Options{})
	got := call(t, module, faulty{inventedWorld(5), "Runs", func() error { panic("index gone") }}, estimate)
	if !strings.Contains(got, "the host panicked: index gone") || !strings.Contains(got, `"code":"host_error"`) {
		t.Errorf("a panicking host: got %s", got)
	}
	reply, err := module.CallAddress(t.Context(), 8)
	if err != nil || !strings.Contains(string(reply), `"code":"internal"`) {
		t.Errorf("a panic in the module: got %s, %v", reply, err)
	}
	assertAnswers(t, module, 20)
}

func TestConcurrentCallersGetTheirOwnHost(t *testing.T) {
	module := open(t, host.Options{MaxInstances: 3})
	var callers sync.WaitGroup
	for caller := range 16 {
		callers.Go(func() {
			for range 10 {
				assertAnswers(t, module, 10+caller)
			}
		})
	}
	callers.Wait()
	if idle := module.IdleMemory(); len(idle) > 3 {
		t.Errorf("%d instances", len(idle))
	}
}

func TestFullPoolAndClose(t *testing.T) {
	module := open(t, host.Options{MaxInstances: 1})
	entered, proceed := make(chan struct{}), make(chan struct{})
	slow := faulty{inventedWorld(5), "Timezone", sync.OnceValue(func() error {
		close(entered)
		<-proceed
		return hostabi.ErrUnavailable
	})}
	var background sync.WaitGroup
	background.Go(func() {
		if _, err := module.Call(t.Context(), slow, []byte(estimate)); err != nil {
			t.Errorf("the call in progress: %v", err)
		}
	})
	<-entered

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := module.Call(ctx, nil, []byte(estimate)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a caller that gives up waiting: %v", err)
	}
	background.Go(func() { _ = module.Close(t.Context()) })
	if _, err := module.Call(t.Context(), nil, []byte(estimate)); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("a caller that waits through Close: %v", err)
	}
	close(proceed)
	background.Wait()
}

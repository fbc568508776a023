// Package host runs the eta WASI module under wazero for any [hostabi.Host]. It suits programs that
// want the core sandboxed, with a memory limit; others link package core, which is faster.
//
// The module is a build product. Build it inside your own Go module, so that its version is the one
// in your go.mod:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -trimpath -ldflags='-s -w' -o eta.wasm github.com/eta/eta/wasm
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/wasm/internal/jumps"
)

const (
	pageBytes          = 64 << 10
	addressableBytes   = 4 << 30
	defaultMemoryLimit = 1 << 30
	// keptMemory is the most that an idle instance may hold. Linear memory never shrinks, so one
	// that a big request has grown is dropped.
	keptMemory = 64 << 20
)

// Options adjusts [Open]. The zero value is ready to use.
type Options struct {
	// CacheDir keeps compiled code between processes, which spares each one seconds of compiling.
	// Its content is run as machine code, so nobody else may write to it. Empty means no cache.
	CacheDir string
	// MemoryLimit is the most memory, in bytes, that one instance may use. The default is 1 GiB, and
	// WebAssembly allows no more than 4 GiB.
	MemoryLimit int64
	// MaxInstances is how many calls run at once; more callers wait. The default is GOMAXPROCS.
	MaxInstances int
}

// Module is a compiled eta module with a pool of instances. It is safe for concurrent use.
type Module struct {
	runtime     wazero.Runtime
	cache       wazero.CompilationCache // nil without Options.CacheDir
	compiled    wazero.CompiledModule
	memoryLimit int64

	slots     chan struct{} // holds one token for each call in progress
	closed    chan struct{}
	closeOnce sync.Once

	mu   sync.Mutex
	idle []*instance
}

// Open compiles the bytes of eta.wasm. It refuses a module whose ABI version is not [hostabi.Version].
func Open(ctx context.Context, wasm []byte, options Options) (*Module, error) {
	if options.MemoryLimit < 0 || options.MaxInstances < 0 {
		return nil, errors.New("eta module: MemoryLimit and MaxInstances cannot be negative")
	}
	m := &Module{
		memoryLimit: min(cmp.Or(options.MemoryLimit, defaultMemoryLimit), addressableBytes),
		slots:       make(chan struct{}, cmp.Or(options.MaxInstances, runtime.GOMAXPROCS(0))),
		closed:      make(chan struct{}),
	}
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(uint32(m.memoryLimit / pageBytes))
	if options.CacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(options.CacheDir)
		if err != nil {
			return nil, fmt.Errorf("eta module: CacheDir: %w", err)
		}
		m.cache, config = cache, config.WithCompilationCache(cache)
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if err := m.load(ctx, wasm); err != nil {
		return nil, errors.Join(fmt.Errorf("eta module: %w", err), m.Close(ctx))
	}
	return m, nil
}

// load starts the first instance at once, so that a wrong module fails in Open.
func (m *Module) load(ctx context.Context, wasm []byte) (err error) {
	_, err = wasi_snapshot_preview1.Instantiate(ctx, m.runtime)
	if err != nil {
		return err
	}
	err = provideImports(ctx, m.runtime)
	if err != nil {
		return err
	}
	m.compiled, err = m.runtime.CompileModule(ctx, jumps.Shorten(wasm))
	if err != nil {
		return fmt.Errorf("cannot be compiled: %w", err)
	}
	first, err := m.start(ctx)
	if err != nil {
		return err
	}
	m.idle = append(m.idle, first)
	return nil
}

// Call answers one JSON request as core.Call does, asking host for whatever the request does not
// carry. host may be nil when the request has a world. It is called on the caller's goroutine, and
// must not call m.
//
// A bad request and a failing or panicking host get an error reply. The error result is for a call
// that got no reply: m is closed, ctx ended during the wait for an instance, or the instance trapped,
// as it does at the memory limit. The next call then gets a new instance. ctx does not interrupt a
// call that has started.
func (m *Module) Call(ctx context.Context, host hostabi.Host, request []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case m.slots <- struct{}{}:
		defer func() { <-m.slots }()
	case <-m.closed:
		return nil, errors.New("eta module: closed")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	in, err := m.acquire(ctx)
	if err != nil {
		return nil, fmt.Errorf("eta module: %w", err)
	}
	reply, err := in.call(ctx, host, request)
	if err != nil {
		_ = in.module.Close(ctx) // A trapped instance may seem alive, but its state is broken.
		return nil, fmt.Errorf("eta module: %w", m.explain(in, err))
	}
	m.release(ctx, in)
	return reply, nil
}

func (m *Module) acquire(ctx context.Context) (*instance, error) {
	m.mu.Lock()
	last := len(m.idle) - 1
	if last < 0 {
		m.mu.Unlock()
		return m.start(ctx)
	}
	defer m.mu.Unlock()
	in := m.idle[last]
	m.idle[last], m.idle = nil, m.idle[:last]
	return in, nil
}

func (m *Module) release(ctx context.Context, in *instance) {
	if in.module.Memory().Size() > keptMemory {
		_ = in.module.Close(ctx)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.idle = append(m.idle, in)
}

// Close waits for the calls in progress and frees every instance. Later calls fail.
func (m *Module) Close(ctx context.Context) (err error) {
	m.closeOnce.Do(func() {
		close(m.closed)
		for range cap(m.slots) {
			m.slots <- struct{}{}
		}
		m.idle = nil
		err = m.runtime.Close(ctx)
		if m.cache != nil {
			err = errors.Join(err, m.cache.Close(ctx))
		}
	})
	return err
}

package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/eta/eta/hostabi"
)

// instance is one running copy of the module. It serves one call at a time.
type instance struct {
	module  api.Module
	exports map[string]api.Function
	stderr  firstWords
}

func (m *Module) start(ctx context.Context) (*instance, error) {
	in := &instance{exports: map[string]api.Function{}}
	config := wazero.NewModuleConfig().
		WithName(""). // Only unnamed instances can share a runtime.
		WithStartFunctions("_initialize").
		WithSysNanotime(). // The guest's garbage collector paces itself by this clock.
		WithStderr(&in.stderr)
	var err error
	in.module, err = m.runtime.InstantiateModule(ctx, m.compiled, config)
	if err != nil {
		return nil, fmt.Errorf("cannot start under ABI version %d: %w", hostabi.Version, m.explain(in, err))
	}
	if err := in.checkVersion(ctx); err != nil {
		return nil, errors.Join(err, in.module.Close(ctx))
	}
	return in, nil
}

func (in *instance) checkVersion(ctx context.Context) error {
	version, err := in.invoke(ctx, "eta_abi_version")
	if err != nil {
		return fmt.Errorf("%w; build package wasm of eta with -buildmode=c-shared", firstLine(err))
	}
	if version != hostabi.Version {
		return fmt.Errorf("it has ABI version %d and this host needs version %d; build both from one version of eta",
			version, hostabi.Version)
	}
	return nil
}

func (in *instance) call(ctx context.Context, host hostabi.Host, request []byte) ([]byte, error) {
	if host == nil {
		host = hostabi.Unavailable{}
	}
	at, err := in.give(ctx, request)
	if err != nil {
		return nil, err
	}
	at, err = in.invoke(context.WithValue(ctx, callerKey{}, caller{in, host}), "eta_call", uint64(at))
	if err != nil {
		return nil, err
	}
	return in.take(ctx, at)
}

// give copies data into a new buffer, which the module frees.
func (in *instance) give(ctx context.Context, data []byte) (uint32, error) {
	if uint64(len(data)) > math.MaxUint32 {
		return 0, errors.New("a message is larger than 4 GiB")
	}
	at, err := in.invoke(ctx, "eta_alloc", uint64(len(data)))
	if err == nil && !in.module.Memory().Write(at, data) {
		err = errors.New("eta_alloc gave a buffer outside memory")
	}
	return at, err
}

// take copies a buffer out of the module and frees it.
func (in *instance) take(ctx context.Context, at uint32) ([]byte, error) {
	size, err := in.invoke(ctx, "eta_size", uint64(at))
	if err != nil {
		return nil, err
	}
	view, ok := in.module.Memory().Read(at, size)
	if !ok {
		return nil, errors.New("it passed a buffer outside memory")
	}
	data := bytes.Clone(view)
	_, err = in.invoke(ctx, "eta_free", uint64(at))
	return data, err
}

func (in *instance) invoke(ctx context.Context, name string, args ...uint64) (uint32, error) {
	if in.exports[name] == nil {
		in.exports[name] = in.module.ExportedFunction(name) // Each look-up allocates a call stack.
	}
	export := in.exports[name]
	if export == nil {
		return 0, fmt.Errorf("it does not export %s", name)
	}
	results, err := export.Call(ctx, args...)
	if err != nil || len(results) == 0 {
		return 0, err
	}
	return api.DecodeU32(results[0]), nil
}

// explain names the cause of a trap. wazero sees only an exit code or an opcode; the guest's runtime
// says why on stderr.
func (m *Module) explain(in *instance, trap error) error {
	said := string(in.stderr)
	// Go's allocator can take a refused reservation for one at address 0, and then complains of the arena there.
	if strings.Contains(said, "out of memory") || strings.Contains(said, "arena already initialized") {
		return fmt.Errorf("out of memory at the limit of %d MiB; raise MemoryLimit or send fewer runs", m.memoryLimit>>20)
	}
	if said != "" {
		trap = errors.New(said)
	}
	return fmt.Errorf("stopped: %w", firstLine(trap))
}

// firstLine drops the stack trace that follows the cause.
func firstLine(err error) error {
	line, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return errors.New(line)
}

// firstWords is a writer that keeps only the start of what it is given.
type firstWords []byte

func (w *firstWords) Write(data []byte) (int, error) {
	const limit = 1024
	*w = append(*w, data[:min(len(data), limit-len(*w))]...)
	return len(data), nil
}

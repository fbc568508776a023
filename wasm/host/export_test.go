package host

import "context"

// IdleMemory gives the size in bytes of each idle instance.
func (m *Module) IdleMemory() (sizes []uint32) {
	for _, in := range m.idle {
		sizes = append(sizes, in.module.Memory().Size())
	}
	return sizes
}

// CallAddress passes any address to eta_call, as a faulty host might.
func (m *Module) CallAddress(ctx context.Context, at uint64) ([]byte, error) {
	reply, err := m.idle[0].invoke(ctx, "eta_call", at)
	if err != nil {
		return nil, err
	}
	return m.idle[0].take(ctx, reply)
}

var WithoutUnusedRuns = withoutUnusedRuns

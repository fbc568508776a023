package host_test

import (
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/wasm/host"
)

// BenchmarkEstimate answers for 24 items over 2,000 runs, which come through host functions or in the
// request. Each call under wazero is followed by the same call natively, so that both meet the same load.
func BenchmarkEstimate(b *testing.B) {
	module, w := open(b, host.Options{}), inventedWorld(2000)
	for _, way := range []struct{ name, request string }{{"host", estimate}, {"world", carrying(b, estimate, w)}} {
		b.Run(way.name, func(b *testing.B) {
			var native time.Duration
			for b.Loop() {
				call(b, module, w, way.request)
				start := time.Now()
				core.Call(w, []byte(way.request))
				native += time.Since(start)
			}
			sandboxed := b.Elapsed() - native
			b.ReportMetric(float64(sandboxed)/float64(b.N), "ns/op")
			b.ReportMetric(1000*native.Seconds()/float64(b.N), "native-ms")
			b.ReportMetric(float64(sandboxed)/float64(native), "x-native")
			b.ReportMetric(float64(module.IdleMemory()[0])/(1<<20), "guest-MiB")
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	open(b, host.Options{})
	for name, dir := range map[string]string{"cold": "", "cached": cacheDir()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				module, err := host.Open(b.Context(), etaWasm(), host.Options{CacheDir: dir})
				if err != nil {
					b.Fatal(err)
				}
				_ = module.Close(b.Context())
			}
		})
	}
}

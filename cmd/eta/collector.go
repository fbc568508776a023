package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 16 MB, not 4, before the first garbage collection. Most commands end
// before that. Later collections keep the usual pace, so large jobs need no more memory.
func delayFirstCollection() {
	usual := debug.SetGCPercent(400)
	type marker struct{ _ *byte } // the pointer gives it an allocation of its own
	runtime.AddCleanup(new(marker), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

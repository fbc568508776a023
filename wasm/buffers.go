//go:build wasip1

package main

import (
	"fmt"
	"unsafe"
)

// address is where a buffer starts in linear memory. Whoever receives a buffer frees it.
type address uint32

// buffers keeps what the host can see from being collected.
var buffers = map[address][]byte{}

//go:wasmexport eta_alloc
func Alloc(size uint32) address { return give(make([]byte, size)) }

//go:wasmexport eta_size
func Size(at address) uint32 { return uint32(len(buffers[at])) }

//go:wasmexport eta_free
func Free(at address) { delete(buffers, at) }

// give makes data a buffer for the host.
func give(data []byte) address {
	if cap(data) == 0 {
		data = make([]byte, 0, 1) // Empty slices would share one address.
	}
	at := address(uintptr(unsafe.Pointer(unsafe.SliceData(data))))
	buffers[at] = data
	return at
}

// take receives a buffer from the host.
func take(at address) []byte {
	data, ok := buffers[at]
	if !ok {
		panic(fmt.Sprintf("the host passed address %d, which is not a live buffer from eta_alloc", at))
	}
	Free(at)
	return data
}

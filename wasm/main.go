//go:build wasip1

// Command wasm is the eta core as a WASI reactor. docs/go.md describes its exports and imports.
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -trimpath -ldflags='-s -w' -o eta.wasm github.com/eta/eta/wasm
package main

import (
	"encoding/json"
	"fmt"
	_ "time/tzdata" // The module has no files to load zones from.

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// main never runs in a reactor. The exports have capitalised names so that linters count them as used.
func main() {}

//go:wasmexport eta_abi_version
func ABIVersion() uint32 { return hostabi.Version }

//go:wasmexport eta_call
func Call(request address) (reply address) {
	// A panic that left an export would trap and leave the instance broken.
	defer func() {
		if cause := recover(); cause != nil {
			failure, _ := json.Marshal(core.Error{Code: "internal", Message: fmt.Sprint("internal error: ", cause)})
			reply = give(failure)
		}
	}()
	return give(core.Call(importedHost{}, take(request)))
}

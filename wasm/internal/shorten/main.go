// Command shorten rewrites a module's file with [jumps.Shorten], for the build of eta-kit.
package main

import (
	"log"
	"os"

	"github.com/eta/eta/wasm/internal/jumps"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: shorten FILE.wasm")
	}
	path := os.Args[1]
	module, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(path, jumps.Shorten(module), 0o600); err != nil {
		log.Fatal(err)
	}
}

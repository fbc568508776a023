package main

import (
	"os"
	"testing"
)

func TestTypesAreCurrent(t *testing.T) {
	if kept, err := os.ReadFile("../../js/src/types.ts"); err != nil || string(kept) != generate() {
		t.Errorf("js/src/types.ts is stale (%v); run: go run ./tools/tstypes > js/src/types.ts", err)
	}
}

// Package jumps rewrites a module that Go has compiled so that its jumps are direct. An estimate then takes
// about a quarter less time.
//
// So that a goroutine can resume anywhere, Go compiles a function to a loop around a table of its basic blocks:
//
//	loop
//	  block … block
//	    local.get 0
//	    br_table …
//	  end  the first basic block
//	  end  the second, and so on
//	end
//
// Every call goes through the table, and every jump, even that of a plain if, sets local 0 and goes round
// the loop. Yet a later basic block begins at the end of a block that is still open, so one branch can
// reach it. The table stays, for jumps backwards and for resuming. Go's cmd/internal/obj/wasm defines the shape.
package jumps

import (
	"bytes"
	"encoding/binary"
)

const (
	header      = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
)

// Shorten gives a module that does the same in less time. What it does not recognise, it leaves as it is.
func Shorten(module []byte) []byte {
	sections, isWasm := bytes.CutPrefix(module, []byte(header))
	if !isWasm {
		return module
	}
	shortened := append(make([]byte, 0, len(module)), header...)
	r := reader{data: sections}
	for r.more() {
		id := r.byte()
		content := r.sized()
		if id == codeSection {
			content = shortenCode(content)
		}
		shortened = appendSized(append(shortened, id), content)
	}
	if r.failed {
		return module
	}
	return shortened
}

func shortenCode(section []byte) []byte {
	r := reader{data: section}
	shortened := binary.AppendUvarint(make([]byte, 0, len(section)), r.number())
	var f function
	for r.more() {
		body := r.sized()
		if f.decode(body) {
			body = f.rewrite()
		}
		shortened = appendSized(shortened, body)
	}
	if r.failed {
		return section
	}
	return shortened
}

func appendSized(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}

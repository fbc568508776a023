package jumps

import "encoding/binary"

// Opcodes, from the WebAssembly specification's binary format.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32IsZero    = 0x45
	opFirstNumeric = 0x45
	opLastNumeric  = 0xc4

	// opExtended is followed by one of the numbers after it.
	opExtended     = 0xfc
	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11

	// noResult is the type of a block that leaves nothing on the stack.
	noResult = 0x40
)

type instruction struct {
	op byte
	// at is its place in the function's body.
	at int
	// operand is the first, where that is a number.
	operand uint64
}

func (in *instruction) is(op byte, operand uint64) bool { return in.op == op && in.operand == operand }

// function is a decoded body. The next one uses its slices again.
type function struct {
	body []byte
	code []instruction
	// table gives the label for each value of local 0. It lies in as many blocks, and before code[first].
	table         []int
	blocks, first int
}

// decode reports whether a body has the shape that Go gives a function with jumps.
func (f *function) decode(body []byte) bool {
	*f = function{body: body, code: f.code[:0], table: f.table[:0]}
	r := reader{data: body}
	for groups := r.number(); groups > 0 && r.more(); groups-- {
		r.number() // how many locals
		r.byte()   // of which type
	}
	for r.more() {
		f.code = append(f.code, f.decodeInstruction(&r))
	}
	if r.failed || f.first < 2 || len(f.table) == 0 || !f.code[f.first-2].is(opLocalGet, 0) {
		return false
	}
	i := f.first - 3
	for ; i >= 0 && f.code[i].is(opBlock, noResult); i-- {
		f.blocks++
	}
	return i >= 0 && f.code[i].is(opLoop, noResult)
}

func (f *function) decodeInstruction(r *reader) instruction {
	in := instruction{at: r.at}
	in.op = r.byte()
	switch op := in.op; {
	case op >= opFirstNumeric && op <= opLastNumeric:
	case op >= opLocalGet && op <= opGlobalSet, op >= opMemorySize && op <= opI64Const,
		op == opBlock, op == opLoop, op == opIf, op == opBr, op == opBrIf, op == opCall:
		in.operand = r.number()
	case op >= opFirstLoad && op <= opLastStore, op == opCallIndirect:
		r.number()
		r.number()
	case op == opEnd, op == opUnreachable, op == opNop, op == opElse, op == opReturn, op == opDrop, op == opSelect:
	case op == opF32Const:
		r.bytes(4)
	case op == opF64Const:
		r.bytes(8)
	case op == opBrTable && f.first == 0:
		f.decodeTable(r)
	case op == opExtended:
		skipExtended(r)
	default:
		r.failed = true
	}
	return in
}

func (f *function) decodeTable(r *reader) {
	f.first = len(f.code) + 1
	// The default label follows those that are counted.
	for labels := r.number() + 1; labels > 0 && r.more(); labels-- {
		f.table = append(f.table, int(r.number()))
	}
}

func skipExtended(r *reader) {
	switch op := r.number(); {
	case op == memoryCopy:
		r.bytes(2)
	case op == memoryFill:
		r.bytes(1)
	case op > lastTruncation:
		r.failed = true
	}
}

// reader takes the pieces of the binary format. Past the end it fails, and gives zeros.
type reader struct {
	data   []byte
	at     int
	failed bool
}

func (r *reader) more() bool { return !r.failed && r.at < len(r.data) }

func (r *reader) byte() byte {
	if r.at == len(r.data) {
		r.failed = true
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

// number reads LEB128. A negative one is passed correctly, but its value means nothing.
func (r *reader) number() uint64 {
	var value uint64
	for shift := 0; shift < 7*binary.MaxVarintLen64; shift += 7 {
		next := r.byte()
		value |= uint64(next&0x7f) << shift
		if next < 0x80 {
			return value
		}
	}
	r.failed = true
	return 0
}

func (r *reader) bytes(count uint64) []byte {
	if count > uint64(len(r.data)-r.at) {
		r.failed = true
		return nil
	}
	start := r.at
	r.at += int(count)
	return r.data[start:r.at]
}

// sized reads a length and that many bytes.
func (r *reader) sized() []byte { return r.bytes(r.number()) }

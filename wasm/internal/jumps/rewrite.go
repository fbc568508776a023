package jumps

import "encoding/binary"

// rewriter copies a function's body, with some instructions replaced.
type rewriter struct {
	*function
	rewritten []byte
	// copied is how much of the body has been copied or replaced.
	copied int
	// depth counts the blocks that are open inside the loop, and tableDepth those of them that held the table.
	depth, tableDepth int
}

func (f *function) rewrite() []byte {
	w := rewriter{function: f, rewritten: make([]byte, 0, len(f.body)), depth: f.blocks, tableDepth: f.blocks}
	w.enterDirectly()
	// No instruction among a function's last few starts anything that is replaced.
	const longestMatch = 4
	for i := f.first; i+longestMatch < len(f.code) && w.depth >= 0; i++ {
		switch f.code[i].op {
		case opI32Const:
			w.jumpDirectly(i)
		case opBrIf:
			w.leaveAfterPanic(i)
		case opBlock, opLoop, opIf:
			w.depth++
		case opEnd:
			w.depth--
			w.tableDepth = min(w.tableDepth, w.depth)
		}
	}
	return append(w.rewritten, f.body[w.copied:]...)
}

// replace puts some code and a branch's label in place of the instructions from one up to another.
func (w *rewriter) replace(from, to int, code []byte, label int) {
	w.rewritten = append(w.rewritten, w.body[w.copied:w.code[from].at]...)
	w.rewritten = append(w.rewritten, code...)
	w.rewritten = binary.AppendUvarint(w.rewritten, uint64(label))
	w.copied = w.code[to].at
}

// enterDirectly lets an ordinary call, in which local 0 is zero, pass the table by.
func (w *rewriter) enterDirectly() {
	lookUp := w.first - 2
	w.replace(lookUp, lookUp, []byte{opLocalGet, 0, opI32IsZero, opBrIf}, w.table[0])
}

// jumpDirectly replaces a jump to a later basic block, if one starts at instruction i.
func (w *rewriter) jumpDirectly(i int) {
	entry := w.code[i].operand
	isJump := w.code[i+1].is(opLocalSet, 0) && w.code[i+2].is(opBr, uint64(w.depth))
	if !isJump || entry >= uint64(len(w.table)) {
		return
	}
	targetDepth := w.blocks - w.table[entry]
	if targetDepth < 1 || targetDepth > w.tableDepth {
		return
	}
	label := w.depth - targetDepth
	if w.code[i-1].is(opIf, noResult) && w.code[i+3].op == opEnd {
		// The jump is all that the if holds.
		w.replace(i-1, i+4, []byte{opBrIf}, label-1)
		return
	}
	w.replace(i, i+3, []byte{opBr}, label)
}

// leaveAfterPanic removes a way back that is never taken. After a call, Go leaves the loop if the callee
// has switched stacks. Inside an if it does so only for a nil pointer's panic and for growing the stack,
// which always switch. Knowing that, a compiler need not save its registers around each test for nil.
func (w *rewriter) leaveAfterPanic(i int) {
	pastLoop := w.depth + 1
	if w.depth > w.tableDepth && w.code[i].is(opBrIf, uint64(pastLoop)) && w.followsCall(i) {
		w.replace(i, i+1, []byte{opBr}, pastLoop)
	}
}

// followsCall allows for the two instructions with which Go reloads its stack pointer.
func (w *rewriter) followsCall(i int) bool {
	return w.code[i-3].op == opCall && w.code[i-1].is(opLocalSet, 1)
}

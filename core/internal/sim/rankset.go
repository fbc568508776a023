package sim

import "math/bits"

// rankSet is a two-level bitmap of ranks. Unlike a heap's, its cost does not grow with a list's length.
type rankSet struct {
	// A bit of summary is set when that word is not zero.
	words, summary []uint64
	size           int
}

func newRankSet(ranks int) rankSet {
	return rankSet{words: make([]uint64, ranks/64+1), summary: make([]uint64, ranks/(64*64)+1)}
}

func (s *rankSet) clear() {
	clear(s.words)
	clear(s.summary)
	s.size = 0
}

// add takes a rank that is not in the set.
func (s *rankSet) add(rank uint) {
	s.words[rank/64] |= 1 << (rank % 64)
	s.summary[rank/(64*64)] |= 1 << (rank / 64 % 64)
	s.size++
}

// remove takes a rank that is in the set.
func (s *rankSet) remove(rank uint) {
	s.words[rank/64] &^= 1 << (rank % 64)
	if s.words[rank/64] == 0 {
		s.summary[rank/(64*64)] &^= 1 << (rank / 64 % 64)
	}
	s.size--
}

// lowest needs a set that is not empty.
func (s *rankSet) lowest() int {
	group := 0
	for s.summary[group] == 0 {
		group++
	}
	word := group*64 + bits.TrailingZeros64(s.summary[group])
	return word*64 + bits.TrailingZeros64(s.words[word])
}

package store

// matching is a greedy one-to-one matching of incoming runs to known ones, both given by index. Whatever tells
// that two records are of one run, the surest pairs are made first and no run is in two, so equal runs all count.
type matching struct {
	partners []int // of each incoming run
	taken    []bool
}

const noPartner = -1

func newMatching(incoming, known int) matching {
	m := matching{partners: make([]int, incoming), taken: make([]bool, known)}
	for i := range m.partners {
		m.partners[i] = noPartner
	}
	return m
}

func (m matching) isMatched(incoming int) bool { return m.partners[incoming] != noPartner }

// pair reports whether it made the pair, which needs both runs to be free.
func (m matching) pair(incoming, known int) bool {
	if m.isMatched(incoming) || m.taken[known] {
		return false
	}
	m.partners[incoming] = known
	m.taken[known] = true
	return true
}

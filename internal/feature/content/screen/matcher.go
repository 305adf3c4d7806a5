package screen

// matcher is an Aho-Corasick automaton that tells only whether any entry
// occurs. State zero is the empty prefix.
type matcher struct {
	next   map[edge]int
	states []state
}

type edge struct {
	from   int
	symbol rune
}

type state struct {
	// fallback is the longest proper suffix that is also a prefix of an entry.
	fallback int
	matches  bool
}

// newMatcher builds the trie breadth first, one symbol of every entry at a time. A state's fallback
// is shorter than the state, so it is complete before the state is created.
func newMatcher(entries [][]rune) *matcher {
	m := &matcher{next: map[edge]int{}, states: []state{{}}}
	type growing struct {
		at   int
		rest []rune
	}
	var unfinished []growing
	for _, entry := range entries {
		unfinished = append(unfinished, growing{0, entry})
	}
	for len(unfinished) > 0 {
		longer := unfinished[:0]
		for _, g := range unfinished {
			at := m.extend(g.at, g.rest[0])
			if len(g.rest) == 1 {
				m.states[at].matches = true
			} else {
				longer = append(longer, growing{at, g.rest[1:]})
			}
		}
		unfinished = longer
	}
	return m
}

func (m *matcher) extend(from int, symbol rune) int {
	if to, ok := m.next[edge{from, symbol}]; ok {
		return to
	}
	fallback := m.step(m.states[from].fallback, symbol)
	m.next[edge{from, symbol}] = len(m.states)
	m.states = append(m.states, state{fallback, m.states[fallback].matches})
	return len(m.states) - 1
}

func (m *matcher) step(from int, symbol rune) int {
	for {
		if to, ok := m.next[edge{from, symbol}]; ok || from == 0 {
			return to
		}
		from = m.states[from].fallback
	}
}

func (m *matcher) occursIn(symbols []rune) bool {
	at := 0
	for _, symbol := range symbols {
		at = m.step(at, symbol)
		if m.states[at].matches {
			return true
		}
	}
	return false
}

package importfile

import (
	"fmt"
	"slices"
	"strings"
)

// Header says whether a file of pairs starts with a header.
type Header int

const (
	// DetectHeader takes a line as the header when it holds usual column
	// names, or words above rows of numbers.
	DetectHeader Header = iota
	// WithHeader takes the first row as the header when detection finds none.
	WithHeader
	// NoHeader takes every row as data.
	NoHeader
)

// titleRows is how many rows may stand above a header.
const titleRows = 10

func (p *pairs) chooseColumns(head []line, rows []sample, header Header) error {
	at := -1
	if header != NoHeader {
		at = slices.IndexFunc(rows[:min(len(rows), titleRows+1)], p.hasMappedName)
		if at < 0 {
			at = p.findHeader(rows)
		}
	}
	if header == WithHeader {
		at = max(at, 0)
	}
	if at >= 0 {
		return p.useHeader(rows[at], at > 0)
	}
	if comment, ok := p.commentedHeader(head, rows[0].line); ok && header != NoHeader {
		return p.useHeader(comment, false)
	}
	first := margin(rows)
	p.binding = &binding{columns: p.matcher.columns[:2], positions: []int{first, first + 1}}
	p.decision = fmt.Sprintf("no header: line %d taken as data", rows[0].line)
	if header == DetectHeader && p.startsWithPair(filled(rows[0].cells)) && rows[0].mayBeHeader(rows[1:]) {
		return fmt.Errorf("is line %d, %s, a header? Pass --header if it is, or --no-header if it names two users",
			rows[0].line, quote(strings.Join(rows[0].cells, p.separator)))
	}
	return nil
}

func (p *pairs) hasMappedName(s sample) bool {
	return slices.ContainsFunc(s.cells, func(cell string) bool { return p.matcher.unused[headingKey(cell)] != "" })
}

func (p *pairs) useHeader(header sample, titled bool) error {
	p.headerLine, p.binding = header.line, p.matcher.bind(header.cells)
	// The two users are among the headings that --map and the other columns have left.
	free := slices.Clone(header.cells)
	for position, heading := range free {
		if slices.Contains(p.positions[2:], position) || p.matcher.mapped[headingKey(heading)] == ignore {
			free[position] = ""
		}
	}
	from, to := direction(free, p.positions[0], p.positions[1])
	if (from < 0 || to < 0) && slices.Equal(free, header.cells) {
		from, to = 0, 1
	}
	p.positions[0], p.positions[1] = from, to
	if from < 0 || to < 0 {
		return fmt.Errorf("the header on line %d does not name both a %s and a %s; %s", header.line, p.verb.from, p.verb.to, mapAdvice)
	}
	p.matcher.adopt(p.binding)
	p.decision = headerNote(header.line, titled)
	if from, to := trim(cellAt(header.cells, from)), trim(cellAt(header.cells, to)); from != "" && to != "" {
		p.decision += fmt.Sprintf(": %s %s %s", quote(from), p.verb.does, quote(to))
	}
	return nil
}

// checkBothAreUsers refuses one user's own list, such as Mastodon exports: an account in each row, and then
// its settings or a date.
func (p *pairs) checkBothAreUsers(rows []sample) error {
	for _, position := range p.positions[:2] {
		var settings []string
		for _, r := range rows {
			if cell := trim(cellAt(r.cells, position)); isSetting(cell) {
				settings = append(settings, cell)
			}
		}
		if 2*len(settings) >= len(rows) {
			return fmt.Errorf("the file names no %s: column %d holds values such as %s, and not users; each row needs a %[1]s and a %[4]s",
				p.verb.from, position+1, quote(settings[0]), p.verb.to)
		}
	}
	return nil
}

// findHeader returns the header's index in rows, or -1. Of two rows with usual
// names the shorter wins, as a title may read "Follows from the old site".
func (p *pairs) findHeader(rows []sample) int {
	at := -1
	for i, r := range rows[:min(len(rows), titleRows+1)] {
		if r.isNumbers() {
			if at < 0 && i > 0 && rows[i-1].isWords() && p.numbersPrevail(rows[i:], i) {
				return i - 1
			}
			break
		}
		if p.namesColumns(rows, i) && (at < 0 || len(r.cells) < len(rows[at].cells)) {
			at = i
		}
	}
	return at
}

// namesColumns reports whether rows[i] holds column names, and not handles that look like them. If a row
// above it could be data, it must name both a follower and a followee column.
func (p *pairs) namesColumns(rows []sample, i int) bool {
	r := rows[i]
	if !r.hasUsualNames() || r.resemblesAny(rows) {
		return false
	}
	belowData := slices.ContainsFunc(rows[:i], func(above sample) bool {
		return len(above.cells) == len(r.cells) && p.startsWithPair(filled(above.cells))
	})
	return !belowData || r.has(followerRole) && r.has(followeeRole)
}

// commentedHeader finds "# followee follower" as the last line above the data.
func (p *pairs) commentedHeader(head []line, firstRow int) (sample, bool) {
	i := slices.IndexFunc(head, func(l line) bool { return l.number == firstRow })
	if i == 0 {
		return sample{}, false
	}
	l := head[i-1]
	l.text = strings.TrimLeft(l.text, "#% \t")
	header := sample{line: l.number, cells: p.tidy(l, splitAlone(l, p.separator))}
	return header, len(header.cells) == p.width && header.hasUsualNames()
}

// margin counts the columns on the left that every row leaves empty.
func margin(rows []sample) int {
	least := len(rows[0].cells)
	for _, r := range rows {
		least = min(least, slices.IndexFunc(r.cells, func(cell string) bool { return !isBlank(cell) }))
	}
	return least
}

// numbersPrevail reports whether the rows are pairs of numbers, apart from a few bad ones, and there are at
// least as many of those as there are rows above them.
func (p *pairs) numbersPrevail(rows []sample, above int) bool {
	numbers, words := 0, 0
	for _, r := range rows {
		if r.isNumbers() {
			numbers++
		} else if p.startsWithPair(filled(r.cells)) {
			words++
		}
	}
	return numbers >= above && numbers > 4*words
}

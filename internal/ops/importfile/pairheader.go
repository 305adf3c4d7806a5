package importfile

import (
	"fmt"
	"slices"
	"strings"
)

// Header says whether a follows file starts with a header.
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

func (p *pairs) chooseColumns(head []line, rows []sample, header Header) {
	at := -1
	if header != NoHeader {
		at = findHeader(rows)
	}
	if header == WithHeader {
		at = max(at, 0)
	}
	if at >= 0 {
		p.useHeader(rows[at], at > 0)
		return
	}
	if comment, ok := p.commentedHeader(head, rows[0].line); ok && header != NoHeader {
		p.useHeader(comment, false)
		return
	}
	p.from = margin(rows)
	p.to = p.from + 1
	p.decisions = []string{fmt.Sprintf("no header: line %d taken as data", rows[0].line)}
}

func (p *pairs) useHeader(header sample, titled bool) {
	p.headerLine, p.headings = header.line, header.cells
	p.from, p.to = direction(header.cells)
	note := headerNote(header.line, titled)
	if from, to := trim(cellAt(header.cells, p.from)), trim(cellAt(header.cells, p.to)); from != "" && to != "" {
		note += fmt.Sprintf(": %s follows %s", quote(from), quote(to))
	}
	p.decisions = []string{note}
}

// findHeader returns the header's index in rows, or -1. Of two rows with usual
// names the shorter wins, as a title may read "Follows from the old site".
func findHeader(rows []sample) int {
	at := -1
	for i, r := range rows[:min(len(rows), titleRows+1)] {
		if r.isNumbers() {
			if at < 0 && i > 0 && rows[i-1].isWords() && numbersPrevail(rows[i:], i) {
				return i - 1
			}
			break
		}
		if namesColumns(rows, i) && (at < 0 || len(r.cells) < len(rows[at].cells)) {
			at = i
		}
	}
	return at
}

// namesColumns reports whether rows[i] holds column names, and not handles that look like them. If a row
// above it could be data, it must name both a follower and a followee column.
func namesColumns(rows []sample, i int) bool {
	r := rows[i]
	if !r.hasUsualNames() || r.resemblesAny(rows) {
		return false
	}
	belowData := slices.ContainsFunc(rows[:i], func(above sample) bool {
		return len(above.cells) == len(r.cells) && startsWithPair(filled(above.cells))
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
func numbersPrevail(rows []sample, above int) bool {
	numbers, words := 0, 0
	for _, r := range rows {
		if r.isNumbers() {
			numbers++
		} else if startsWithPair(filled(r.cells)) {
			words++
		}
	}
	return numbers >= above && numbers > 4*words
}

package importfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// pairs is the layout of a follows file: two handles in a row, and perhaps
// more columns that are of no interest.
type pairs struct {
	columns   columns
	separator string
	// width is how many cells a usual row fills.
	width int
	// headerLine is 0, and headings nil, without a header.
	headerLine int
	headings   []string
	from, to   int
	decisions  []string
}

func detectPairs(head []line, header Header) (layout, error) {
	if looksLikeJSON(head) {
		return nil, errors.New("follows are not read from JSON; write two handles on each line")
	}
	p := &pairs{columns: columns{required("follower"), required("followee")}}
	content := slices.DeleteFunc(slices.Clone(head), isAside)
	p.chooseSeparator(content)
	var rows []sample
	for _, l := range content {
		if cells := p.tidy(l, splitAlone(l, p.separator)); anyFilled(cells) {
			rows = append(rows, sample{line: l.number, cells: cells})
		}
	}
	if len(content) == 0 {
		return nil, errors.New("the file holds only comments")
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row can be read; line %d is %s", content[0].number, quote(content[0].text))
	}
	p.chooseColumns(head, rows, header)
	return p, nil
}

// isAside reports whether a line is a comment or Excel's "sep=" declaration.
func isAside(l line) bool {
	_, declares := declaredSeparator(l)
	return declares || isComment(l.text)
}

// chooseSeparator takes the separator under which most lines start with a pair.
func (p *pairs) chooseSeparator(content []line) {
	most := -1
	for _, separator := range strings.Split(separators+" ", "") {
		votes, widths := 0, map[int]int{}
		for _, l := range content {
			cells := filled(splitAlone(l, separator))
			if startsWithPair(cells) {
				votes++
				widths[len(cells)]++
			}
		}
		if votes > most {
			most, p.separator, p.width = votes, separator, commonest(widths)
		}
	}
}

// commonest breaks a tie in favour of the greater value.
func commonest(counts map[int]int) (value int) {
	for v, n := range counts {
		if n > counts[value] || n == counts[value] && v > value {
			value = v
		}
	}
	return value
}

// tidy drops the empty cells that come from aligning columns with spaces or tabs, and splits a line again if
// it uses another separator than the rest of the file. An empty cell between commas is kept: otherwise the
// weight in "ada,,3" would be read as a handle.
func (p *pairs) tidy(l line, cells []string) []string {
	if p.separator == " " || p.separator == "\t" && len(cells) > p.width && len(filled(cells)) >= p.width {
		cells = filled(cells)
	}
	if len(cells) == 1 {
		for _, separator := range strings.Split(separators+" ", "") {
			other := filled(splitAlone(l, separator))
			if len(other) == p.width && startsWithPair(other) {
				return other
			}
		}
	}
	return cells
}

func (p *pairs) next(in *lines) (*row, error) {
	for {
		l, err := in.nextBelow(p.headerLine)
		if err != nil {
			return nil, err
		}
		if isAside(l) {
			continue
		}
		r, err := splitRow(l, p.separator, in)
		if err != nil {
			return nil, err
		}
		if cells := p.tidy(l, r.cells); anyFilled(cells) {
			p.arrange(r, cells, l)
			return r, nil
		}
	}
}

func (p *pairs) arrange(r *row, cells []string, l line) {
	from, to := withoutComment(cellAt(cells, p.from)), withoutComment(cellAt(cells, p.to))
	if repeats(cells, p.headings) {
		r.fail("the header is repeated")
	}
	if !isWord(from) || !isWord(to) {
		r.fail(quote(l.text) + " is not a pair of handles")
	}
	r.cells, r.columns = []string{from, to}, p.columns
}

func (p *pairs) notes() []string {
	return p.decisions
}

func filled(cells []string) []string {
	if !slices.ContainsFunc(cells, isBlank) {
		return cells
	}
	return slices.DeleteFunc(slices.Clone(cells), isBlank)
}

func withoutComment(cell string) string {
	cell, _, _ = strings.Cut(cell, " #")
	return cell
}

func startsWithPair(cells []string) bool {
	return len(cells) >= 2 && isWord(cells[0]) && isWord(cells[1])
}

// isWord is looser than the rule for handles. It only tells a cell that was cut
// in the right places from one that was not.
func isWord(cell string) bool {
	cell = trim(withoutComment(cell))
	return cell != "" && cell[0] != '#' && !strings.ContainsFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(separators+`"<>{}[]()=:`, r)
	})
}

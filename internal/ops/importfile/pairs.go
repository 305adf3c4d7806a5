package importfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// pairs is the layout of a file of follows, blocks or mutes: two users in a row, and perhaps more columns.
type pairs struct {
	// binding has the two users as its first columns. Its headings are nil without a header.
	*binding
	matcher *matcher
	verb    verb
	// byExternalID lets a user's name hold more punctuation.
	byExternalID bool
	separator    string
	// width is how many cells a usual row fills.
	width int
	// headerLine is 0 without a header.
	headerLine int
	decision   string
}

func detectPairs(head []line, options Options, v verb, m *matcher) (layout, error) {
	if looksLikeJSON(head) {
		return nil, fmt.Errorf("%s are not read from JSON; write two handles on each line", v.does)
	}
	p := &pairs{matcher: m, verb: v, byExternalID: options.ByExternalID}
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
	err := p.chooseColumns(head, rows, options.Header)
	return p, cmp.Or(p.checkBothAreUsers(rows), err, m.refusal())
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
			if p.startsWithPair(cells) {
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
			if len(other) == p.width && p.startsWithPair(other) {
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
			p.readCells(r, cells, l)
			return r, nil
		}
	}
}

func (p *pairs) readCells(r *row, cells []string, l line) {
	from, to := withoutComment(cellAt(cells, p.positions[0])), withoutComment(cellAt(cells, p.positions[1]))
	if repeats(cells, p.headings) {
		r.fail(repeatedHeader)
	}
	if !p.isWord(from) || !p.isWord(to) {
		flaw := quote(l.text) + " is not a pair of handles"
		if !p.byExternalID && strings.ContainsAny(from+to, "|:") {
			flaw += "; if these are external ids, give --by external-id"
		}
		r.fail(flaw)
	}
	p.arrange(r, cells)
	r.cells[0], r.cells[1] = from, to
	if p.headings == nil && len(cells) > 2 {
		p.findStatus(r, cells[min(len(cells), p.positions[1]+1):])
	}
}

// findStatus reads a word such as "pending" after the pair, in a file that has no header to name its column.
func (p *pairs) findStatus(r *row, rest []string) {
	status := p.matcher.columns.index("status")
	for _, cell := range rest {
		if pending, ended, _ := followStatus(trim(cell)); status >= 0 && (pending || ended) {
			r.columns, r.cells = append(slices.Clip(r.columns), p.matcher.columns[status]), append(r.cells, cell)
		}
	}
}

func (p *pairs) notes() []string {
	return append([]string{p.decision}, p.matcher.unknown.note("unknown columns ignored")...)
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

func (p *pairs) startsWithPair(cells []string) bool {
	return len(cells) >= 2 && p.isWord(cells[0]) && p.isWord(cells[1])
}

// isWord is looser than the rule for handles. It only tells a cell that was cut
// in the right places from one that was not.
func (p *pairs) isWord(cell string) bool {
	foreign := separators + `"<>{}[]()=:`
	if p.byExternalID { // such as auth0|5f7c, or urn:user:7
		foreign = ",;\""
	}
	cell = trim(withoutComment(cell))
	return cell != "" && cell[0] != '#' && !strings.ContainsFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(foreign, r)
	})
}

package importfile

import (
	"fmt"
	"slices"
	"strings"
)

const mapAdvice = "--map THEIRS=OURS reads a column that has another name"

// table is the layout of CSV with a header row.
type table struct {
	*binding
	matcher    *matcher
	separator  string
	headerLine int
	titled     bool
}

// detectTable takes as the header the first line that names every required
// column. What stands above it is a title.
func detectTable(head []line, m *matcher) (layout, error) {
	candidates := strings.Split(separators, "")
	if declared, ok := declaredSeparator(head[0]); ok && len(head) > 1 {
		candidates, head = []string{declared}, head[1:]
	}
	var closest *table
	for i, l := range head {
		t := bestHeader(l, candidates, m)
		if len(t.missing()) == 0 {
			t.titled = i > 0
			// In a file typed as "id, text", that space is no part of the text.
			if padded := t.separator + " "; strings.Count(l.text, padded) == max(1, len(t.headings)-1) {
				t.separator = padded
			}
			if t.twice != "" {
				return nil, fmt.Errorf("the header on line %d has the column %s twice", t.headerLine, t.twice)
			}
			m.adopt(t.binding)
			return t, m.refusal()
		}
		if closest == nil || t.found() > closest.found() {
			closest = t
		}
	}
	if closest.found() == 0 {
		return nil, fmt.Errorf("no header row: add a first line that names the columns, among them %s; %s",
			strings.Join(m.columns.names(func(c column) bool { return c.required }), ", "), mapAdvice)
	}
	m.adopt(closest.binding)
	return nil, m.withMediaAdvice(fmt.Errorf("the header on line %d has no column %s; it reads %s; %s", closest.headerLine,
		strings.Join(closest.missing(), ", "), quote(strings.Join(closest.headings, closest.separator)), mapAdvice))
}

// declaredSeparator reads Excel's "sep=;".
func declaredSeparator(l line) (string, bool) {
	separator, ok := strings.CutPrefix(strings.ToLower(strings.Trim(l.text, `"`)), "sep=")
	return separator, ok && len(separator) == 1
}

// bestHeader reads l as a header, with the separator that reveals most columns.
func bestHeader(l line, candidates []string, m *matcher) (best *table) {
	for _, separator := range candidates {
		t := &table{binding: m.bind(splitAlone(l, separator)), matcher: m, separator: separator, headerLine: l.number}
		if best == nil || t.found() > best.found() {
			best = t
		}
	}
	return best
}

func (t *table) next(in *lines) (*row, error) {
	for {
		l, err := in.nextBelow(t.headerLine)
		if err != nil {
			return nil, err
		}
		r, err := splitRow(l, t.separator, in)
		if err != nil {
			return nil, err
		}
		if anyFilled(r.cells) {
			t.checkShape(r)
			t.arrange(r, r.cells)
			return r, nil
		}
	}
}

func (t *table) checkShape(r *row) {
	if width := len(t.headings); len(r.cells) > width && anyFilled(r.cells[width:]) {
		r.fail(fmt.Sprintf("%d cells under a header of %d; put text that holds %q in quotes", len(r.cells), width, t.separator[:1]))
	}
	if repeats(r.cells, t.headings) {
		r.fail(repeatedHeader)
	}
}

// repeats reports whether a row repeats the header, as happens when two files are concatenated.
func repeats(cells, headings []string) bool {
	return slices.EqualFunc(cells, headings, func(a, b string) bool { return trim(a) == trim(b) })
}

func (t *table) notes() (notes []string) {
	if t.titled {
		notes = append(notes, headerNote(t.headerLine, true))
	}
	return append(notes, t.matcher.notes("columns")...)
}

func headerNote(line int, titled bool) string {
	note := fmt.Sprintf("line %d taken as a header", line)
	if titled {
		note += ", and what is above it as a title"
	}
	return note
}

package importfile

import (
	"fmt"
	"slices"
	"strings"
)

// table is the layout of CSV with a header row.
type table struct {
	columns    columns
	separator  string
	headerLine int
	titled     bool
	headings   []string
	// positions holds, for each of columns, its place in a row, or -1.
	positions []int
}

// detectTable takes as the header the first line that names every required
// column. What stands above it is a title.
func detectTable(head []line, cs columns) (layout, error) {
	candidates := strings.Split(separators, "")
	if declared, ok := declaredSeparator(head[0]); ok && len(head) > 1 {
		candidates, head = []string{declared}, head[1:]
	}
	var closest *table
	for i, l := range head {
		t := bestHeader(l, candidates, cs)
		if len(t.missing()) == 0 {
			t.titled = i > 0
			// In a file typed as "id, text", that space is no part of the text.
			if padded := t.separator + " "; strings.Count(l.text, padded) == max(1, len(t.headings)-1) {
				t.separator = padded
			}
			return t, t.checkRepeats()
		}
		if closest == nil || t.found() > closest.found() {
			closest = t
		}
	}
	if closest.found() == 0 {
		return nil, fmt.Errorf("no header row: add a first line that names the columns, among them %s",
			strings.Join(cs.requiredNames(), ", "))
	}
	return nil, fmt.Errorf("the header on line %d has no column %s; it reads %s", closest.headerLine,
		strings.Join(closest.missing(), ", "), quote(strings.Join(closest.headings, closest.separator)))
}

// declaredSeparator reads Excel's "sep=;".
func declaredSeparator(l line) (string, bool) {
	separator, ok := strings.CutPrefix(strings.ToLower(strings.Trim(l.text, `"`)), "sep=")
	return separator, ok && len(separator) == 1
}

// bestHeader reads l as a header, with the separator that reveals most columns.
func bestHeader(l line, candidates []string, cs columns) (best *table) {
	for _, separator := range candidates {
		t := &table{columns: cs, separator: separator, headerLine: l.number, headings: splitAlone(l, separator)}
		for _, key := range cs.keys() {
			t.positions = append(t.positions, slices.IndexFunc(t.headings, func(h string) bool { return headingKey(h) == key }))
		}
		if best == nil || t.found() > best.found() {
			best = t
		}
	}
	return best
}

func (t *table) found() (n int) {
	for _, position := range t.positions {
		if position >= 0 {
			n++
		}
	}
	return n
}

func (t *table) missing() (names []string) {
	for i, c := range t.columns {
		if c.required && t.positions[i] < 0 {
			names = append(names, c.name)
		}
	}
	return names
}

func (t *table) checkRepeats() error {
	keys := t.columns.keys()
	for position, heading := range t.headings {
		if i := slices.Index(keys, headingKey(heading)); i >= 0 && t.positions[i] != position {
			return fmt.Errorf("the header on line %d has the column %s twice", t.headerLine, t.columns[i].name)
		}
	}
	return nil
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
			t.arrange(r)
			return r, nil
		}
	}
}

func (t *table) arrange(r *row) {
	if width := len(t.headings); len(r.cells) > width && anyFilled(r.cells[width:]) {
		r.fail(fmt.Sprintf("%d cells under a header of %d; put text that holds %q in quotes", len(r.cells), width, t.separator[:1]))
	}
	if repeats(r.cells, t.headings) {
		r.fail("the header is repeated")
	}
	cells := make([]string, len(t.columns))
	for i, position := range t.positions {
		cells[i] = cellAt(r.cells, position)
		if t.columns[i].guarded && position >= len(r.cells) {
			r.fail("the row ends before its " + t.columns[i].name)
		}
	}
	r.cells, r.columns = cells, t.columns
}

// repeats reports whether a row repeats the header, as happens when two files are concatenated.
func repeats(cells, headings []string) bool {
	return slices.EqualFunc(cells, headings, func(a, b string) bool { return trim(a) == trim(b) })
}

func (t *table) notes() (notes []string) {
	if t.titled {
		notes = append(notes, headerNote(t.headerLine, true))
	}
	var unknown ignored
	for position, heading := range t.headings {
		if !isBlank(heading) && !slices.Contains(t.positions, position) {
			unknown.add(heading)
		}
	}
	return append(notes, unknown.notes("columns")...)
}

func headerNote(line int, titled bool) string {
	note := fmt.Sprintf("line %d taken as a header", line)
	if titled {
		note += ", and what is above it as a title"
	}
	return note
}

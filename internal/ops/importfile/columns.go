package importfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/internal/base/slice"
)

// column is one value of a record.
type column struct {
	name string
	// keys are the headings that it is read from, as headingKey spells them. The first that a file has wins.
	keys     []string
	required bool
	// unless names the columns that can stand in for a required one.
	unless []string
	// A guarded column says who may see a row. It is read from every heading that the file has for it, and a
	// row that ends before one of them is skipped as truncated.
	guarded bool
	// A structured column takes a JSON array or object too.
	structured bool
	// needsMedia is set if the column names files.
	needsMedia bool
}

// columns are what one kind of record is built from.
type columns []column

func optional(name string, otherNames ...string) column {
	return column{name: name, keys: slice.Map(append([]string{name}, otherNames...), headingKey)}
}

func required(name string, otherNames ...string) column {
	c := optional(name, otherNames...)
	c.required = true
	return c
}

func guarded(name string, otherNames ...string) column {
	c := optional(name, otherNames...)
	c.guarded = true
	return c
}

func structured(name string, otherNames ...string) column {
	c := optional(name, otherNames...)
	c.structured = true
	return c
}

func (c column) namingFiles() column {
	c.needsMedia = true
	return c
}

func (cs columns) index(name string) int {
	for i := range cs {
		if cs[i].name == name {
			return i
		}
	}
	return -1
}

func (cs columns) names(keep func(column) bool) []string {
	kept := slices.DeleteFunc(slices.Clone(cs), func(c column) bool { return !keep(c) })
	return slice.Map(kept, func(c column) string { return c.name })
}

// headingKey makes "Created At", "createdAt" and "created_at" the same.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// binding says where the columns are in a row with certain headings.
type binding struct {
	headings []string
	// columns are those that the row has or must have. A guarded one is listed once for each of its headings.
	columns columns
	// positions holds, for each of columns, its place in the row, or -1.
	positions []int
	// twice names a column that has two headings and may have only one.
	twice string
}

// missing returns the required columns that the headings lack.
func (b *binding) missing() (names []string) {
	for i, c := range b.columns {
		if c.required && b.positions[i] < 0 && !slices.ContainsFunc(c.unless, func(other string) bool { return b.columns.index(other) >= 0 }) {
			names = append(names, c.name)
		}
	}
	return names
}

func (b *binding) found() (n int) {
	for _, position := range b.positions {
		if position >= 0 {
			n++
		}
	}
	return n
}

// arrange gives the row the bound cells, in the order of the columns.
func (b *binding) arrange(r *row, cells []string) {
	r.columns, r.cells = b.columns, make([]string, len(b.columns))
	for i, position := range b.positions {
		r.cells[i] = cellAt(cells, position)
		if b.columns[i].guarded && position >= len(cells) {
			r.fail("the row ends before its " + b.columns[i].name)
			// A footer such as "(5 rows)" is no row that was cut short.
			r.lostRestriction = len(cells) > 1
		}
	}
}

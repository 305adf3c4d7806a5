package importfile

import (
	"slices"
	"strings"
	"unicode"
)

type column struct {
	name     string
	required bool
	// A guarded column may be empty or absent from the file. But if the file has it, a row that ends before
	// it is skipped as truncated.
	guarded bool
}

// columns are what one kind of record is built from.
type columns []column

func required(name string) column { return column{name: name, required: true} }

func optional(name string) column { return column{name: name} }

func guarded(name string) column { return column{name: name, guarded: true} }

func (cs columns) index(name string) int {
	return slices.IndexFunc(cs, func(c column) bool { return c.name == name })
}

// keys returns each column's name as headingKey spells it.
func (cs columns) keys() []string {
	keys := make([]string, len(cs))
	for i, c := range cs {
		keys[i] = headingKey(c.name)
	}
	return keys
}

func (cs columns) requiredNames() (names []string) {
	for _, c := range cs {
		if c.required {
			names = append(names, c.name)
		}
	}
	return names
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

// ignored collects the first few column or field names in a file that Kith does not know.
type ignored []string

func (ig *ignored) add(name string) {
	const most = 20
	if len(*ig) == most {
		return
	}
	name = quote(trim(name))
	if !slices.Contains(*ig, name) {
		*ig = append(*ig, name)
	}
}

func (ig *ignored) notes(what string) []string {
	if len(*ig) == 0 {
		return nil
	}
	return []string{"unknown " + what + " ignored: " + strings.Join(*ig, ", ")}
}

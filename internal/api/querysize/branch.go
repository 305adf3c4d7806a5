package querysize

import (
	"github.com/vektah/gqlparser/v2/ast"
)

// unpagedLength is the length assumed of a list that takes no page size.
const unpagedLength = 3

// branch is one field of the response, reduced to what is needed to count its objects.
type branch struct {
	// own is how much each value of the field adds to the count, apart from its subfields: 0 or 1.
	own int
	// lengths is empty unless the field is a list. Fragments on different
	// types may give one key different lengths, and the longest counts.
	lengths []length
	// pageView marks the edges or the nodes of a connection. They show the
	// same items, so only the larger counts.
	pageView bool
	below    []branch
}

// include adds one use of the field to the branch, and returns the scope of
// that use's own selections. A field that is selected again under another
// alias always counts, even a scalar: without that, the schema would not bound
// the values in an object.
func (b *branch) include(schema *ast.Schema, used use, again bool) scope {
	name := used.field.Name
	inner := scope{via: name, inline: used.inline}
	if again {
		b.own = 1
	}
	definition := used.definition()
	if definition == nil {
		return inner
	}
	inner.parent = schema.Types[definition.Type.Name()]
	if len(used.field.SelectionSet) > 0 && !used.unwraps() {
		b.own = 1
	}

	asked := askedLength(definition, used.field)
	switch {
	case definition.Type.Elem == nil:
		inner.page = asked
	case asked != nil:
		b.own = 1
		b.lengths = append(b.lengths, *asked)
	case used.page != nil:
		b.pageView = !again && (name == "edges" || name == "nodes")
		b.lengths = append(b.lengths, *used.page)
	default:
		b.lengths = append(b.lengths, length{fixed: used.assumedLength(schema)})
	}
	return inner
}

func (u use) definition() *ast.FieldDefinition {
	if u.parent == nil {
		return nil
	}
	return u.parent.Fields.ForName(u.field.Name)
}

// unwraps reports whether the field only opens a wrapper that is counted
// already: an edge, or a list or non-null type in introspection.
func (u use) unwraps() bool {
	return u.via == "edges" && u.field.Name == "node" || u.parent.Name == "__Type" && u.field.Name == "ofType"
}

// assumedLength is the length of a list without paging. Introspection needs no
// token and its two long lists are known, so they count as what they can be.
func (u use) assumedLength(schema *ast.Schema) int {
	switch {
	case u.parent.Name == "__Schema" && u.field.Name == "types":
		return len(schema.Types)
	case u.parent.Name == "__Type" && u.field.Name == "fields" && u.via != "types":
		widest := 0
		for _, definition := range schema.Types {
			widest = max(widest, len(definition.Fields))
		}
		return widest
	default:
		return unpagedLength
	}
}

// askedLength returns the length that the field's arguments ask for, or nil
// when it takes neither a page size nor, for a list, a list with an item for each result.
func askedLength(definition *ast.FieldDefinition, field *ast.Field) *length {
	for _, argument := range definition.Arguments {
		switch {
		case argument.Name == "first" || argument.Name == "last":
			return &length{first: valueOf(field, "first"), last: valueOf(field, "last")}
		case definition.Type.Elem != nil && argument.Type.Elem != nil:
			if ids := valueOf(field, argument.Name); ids != nil {
				return &length{ids: ids}
			}
		}
	}
	return nil
}

func valueOf(field *ast.Field, name string) *ast.Value {
	if argument := field.Arguments.ForName(name); argument != nil {
		return argument.Value
	}
	return nil
}

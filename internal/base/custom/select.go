package custom

import (
	"io"
	"strings"
)

// Selection is a field that a query selects on one of the operator's types.
type Selection struct {
	name string
	// key is the field's key in the response, with its quotes and its colon.
	key string
	// field is nil for __typename.
	field *field
	below []Selection
}

// Select returns the selection of one of the object's fields, or of __typename.
func (o *Object) Select(name, alias string, below []Selection) Selection {
	return Selection{name: name, key: `"` + alias + `":`, field: o.field(name), below: below}
}

// Projection is all that a query selects on a holder's data.
type Projection struct {
	object   *Object
	selected []Selection
	// shape is equal for projections that give equal results.
	shape string
}

// Project returns the projection of the object onto its selected fields.
func (o *Object) Project(selected []Selection) *Projection {
	return &Projection{o, selected, string(appendShape(nil, selected))}
}

func appendShape(shape []byte, selected []Selection) []byte {
	shape = append(shape, '{')
	for _, s := range selected {
		shape = appendShape(append(append(shape, s.key...), s.name...), s.below)
	}
	return append(shape, '}')
}

// Write writes the selected fields of data that has passed CheckStored. Aliases can make that far larger than
// the data. It is then written in pieces, and ends at the first that out refuses.
func (p *Projection) Write(out io.StringWriter, data Data) {
	if result, small := p.smallResult(data); small {
		_, _ = out.WriteString(result)
	} else {
		_ = p.writePieces(out, data)
	}
}

func (p *Projection) smallResult(data Data) (result string, small bool) {
	if len(p.shape) > largestRecent {
		return "", false
	}
	read := reading{p.object, data, p.shape}
	if result, found := p.object.recent.GetIfPresent(read); found {
		return result, true
	}
	var built smallText
	if p.writePieces(&built, data) != nil {
		return "", false
	}
	result = strings.Clone(built.String()) // The builder has spare room, which the cache would not count.
	p.object.recent.Set(read, result)
	return result, true
}

func (p *Projection) writePieces(out io.StringWriter, data Data) error {
	w := selectionWriter{out: out}
	w.object(p.object, string(data), p.selected)
	return w.err
}

// smallText refuses to grow past largestRecent.
type smallText struct{ strings.Builder }

func (t *smallText) WriteString(text string) (int, error) {
	if t.Len()+len(text) > largestRecent {
		return 0, io.ErrShortWrite
	}
	return t.Builder.WriteString(text)
}

type selectionWriter struct {
	out io.StringWriter
	err error
}

func (w *selectionWriter) write(text string) {
	if w.err == nil {
		_, w.err = w.out.WriteString(text)
	}
}

type member struct{ key, value string }

func (w *selectionWriter) object(o *Object, object string, selected []Selection) {
	members := make([]member, 0, 16)
	for rest := inside(object); rest != ""; {
		var m member
		m.key, m.value, rest = nextMember(rest)
		members = append(members, m)
	}
	w.write("{")
	for n := 0; n < len(selected) && w.err == nil; n++ {
		s := &selected[n]
		if n > 0 {
			w.write(",")
		}
		w.write(s.key)
		if s.field == nil {
			w.write(`"` + o.Name + `"`)
		} else {
			w.value(&s.field.valueType, valueOf(members, s.name), s.below)
		}
	}
	w.write("}")
}

func valueOf(members []member, key string) string {
	for _, m := range members {
		if m.key == key {
			return m.value
		}
	}
	return "null"
}

func (w *selectionWriter) value(t *valueType, value string, selected []Selection) {
	switch {
	case value == "null":
		w.write(value)
	case t.object != nil:
		w.object(t.object, value, selected)
	case t.items != nil:
		w.write("[")
		for rest := inside(value); rest != "" && w.err == nil; {
			var item string
			item, rest = nextItem(rest)
			w.value(t.items, item, selected)
			if rest != "" {
				w.write(",")
			}
		}
		w.write("]")
	default:
		w.write(t.served(value))
	}
}

package custom

import "io"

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

// Write writes the selected fields of data that has passed CheckStored. Aliases can make that far larger than
// the data, so it is written in pieces, and ends at the first that out refuses.
func (o *Object) Write(out io.StringWriter, data Data, selected []Selection) {
	w := selectionWriter{out: out}
	w.object(o, string(data), selected)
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

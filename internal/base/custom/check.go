package custom

import (
	"encoding/json"
	"fmt"

	"github.com/kith/kith/internal/base/fault"
)

// strictness says what a check lets pass.
type strictness int

const (
	exact strictness = iota
	// allowMissing is for an update, which may leave out required fields at the top level.
	allowMissing
	// allowUnknown is for stored data, which may have fields that were removed from its type.
	allowUnknown
)

// misfit is the place where a value differs from its type. Each level adds its step to the front of path.
type misfit struct{ path, problem string }

func (m *misfit) under(step string) *misfit {
	m.path = step + m.path
	return m
}

// check fails with an error that names the path, unless the data fits. A nil Object accepts all data.
func (o *Object) check(field string, data Data, how strictness) error {
	if o == nil {
		return nil
	}
	if m := o.findMisfit(string(data), how); m != nil {
		return fault.BadInput(field, "%s%s %s.", field, m.path, m.problem)
	}
	return nil
}

// CheckStored fails if stored data does not fit the type, which may have changed since it was written.
func (o *Object) CheckStored(data Data) error {
	checked := reading{object: o, data: data}
	if _, fits := o.recent.GetIfPresent(checked); fits {
		return nil
	}
	if m := o.findMisfit(string(data), allowUnknown); m != nil {
		return fault.New(fault.Conflict, fmt.Sprintf("The stored value does not fit %s: %s%s %s. Read it as custom, or update it.", o.Name, TypedField, m.path, m.problem))
	}
	o.recent.Set(checked, "")
	return nil
}

func (o *Object) findMisfit(object string, how strictness) *misfit {
	below := how
	if how == allowMissing {
		below = exact
	}
	missing := 0
	for n := range o.fields {
		if o.fields[n].required {
			missing++
		}
	}
	for rest := inside(object); rest != ""; {
		var key, value string
		key, value, rest = nextMember(rest)
		f := o.field(key)
		if f == nil && how == allowUnknown {
			continue
		} else if f == nil {
			return &misfit{"." + key, "is not a field of " + o.Name}
		}
		if m := f.findMisfit(value, below); m != nil {
			return m.under("." + key)
		}
		if f.required {
			missing--
		}
	}
	if missing == 0 || how == allowMissing {
		return nil
	}
	return o.firstMissing(object)
}

func (o *Object) firstMissing(object string) *misfit {
	present := topLevel(Data(object))
	for _, f := range o.fields {
		if f.required && present[f.name] == nil {
			return &misfit{"." + f.name, "is required"}
		}
	}
	return nil
}

func (t *valueType) findMisfit(value string, how strictness) *misfit {
	switch {
	case value == "null":
		if !t.required {
			return nil
		}
	case t.accepts != nil:
		if t.accepts(value) {
			return nil
		}
	case t.object != nil && value[0] == '{':
		return t.object.findMisfit(value, how)
	case t.items != nil && value[0] == '[':
		for n, rest := 0, inside(value); rest != ""; n++ {
			var item string
			item, rest = nextItem(rest)
			if m := t.items.findMisfit(item, how); m != nil {
				return m.under(fmt.Sprintf("[%d]", n))
			}
		}
		return nil
	}
	return &misfit{problem: "must be " + t.expected}
}

// coerce applies GraphQL's rules for input, which the parser leaves undone: a lone value stands for a list
// of one, and a whole number for an ID.
func (o *Object) coerce(members map[string]any) {
	for name, value := range members {
		if f := o.field(name); f != nil {
			members[name] = f.coerce(value)
		}
	}
}

func (t *valueType) coerce(value any) any {
	if _, isList := value.([]any); t.items != nil && value != nil && !isList {
		value = []any{value}
	}
	switch value := value.(type) {
	case []any:
		for n := 0; n < len(value) && t.items != nil; n++ {
			value[n] = t.items.coerce(value[n])
		}
	case map[string]any:
		if t.object != nil {
			t.object.coerce(value)
		}
	case json.Number:
		if t.named == idScalar && isInteger(string(value)) {
			return string(value)
		}
	}
	return value
}

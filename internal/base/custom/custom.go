// Package custom holds the app's own data: a JSON object on a user, post, comment or message. It applies the
// limits, merges updates, and checks and serves the data as the types of the operator's --app-schema.
// Numbers are kept as they were written, so none loses precision.
package custom

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/fault"
)

const (
	maxBytes = 16 << 10
	maxDepth = 10
)

// Data is a JSON object with sorted keys and no white space, or "" for none. Only this package and the
// database produce one, so it is always valid.
type Data string

// IsEmpty reports whether the data is absent or has no key.
func (d Data) IsEmpty() bool { return len(d) <= len("{}") }

// Column returns the data as it is stored: nil for none.
func (d Data) Column() []byte {
	if d == "" {
		return nil
	}
	return []byte(d)
}

// JSON returns the data as the API shows it: nil for none.
func (d Data) JSON() *JSON {
	if d == "" {
		return nil
	}
	return &JSON{d}
}

// MarshalJSON writes the object, or null.
func (d Data) MarshalJSON() ([]byte, error) {
	if d == "" {
		return []byte("null"), nil
	}
	return []byte(d), nil
}

// Words returns every key and string without JSON's escapes, one on each line.
func (d Data) Words() string {
	var lines []string
	for tokens := decoder(string(d)); ; {
		token, err := tokens.Token()
		if err != nil {
			return strings.Join(lines, "\n")
		}
		if text, ok := token.(string); ok {
			lines = append(lines, text)
		}
	}
}

// JSON is a value of the API's JSON scalar. In a result it holds Data; in an argument, whatever was sent.
type JSON struct{ Value any }

// UnmarshalGQL keeps the value. Types.New and Types.Patch check it.
func (j *JSON) UnmarshalGQL(value any) error {
	j.Value = value
	return nil
}

// MarshalGQL writes a result.
func (j JSON) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, string(j.Value.(Data))) }

// Size returns the length of a result, which may be nil.
func (j *JSON) Size(int) int {
	if j == nil {
		return 0
	}
	return len(j.Value.(Data))
}

// Patch is an update of custom data, which merges at the top level. A nil Patch changes nothing.
type Patch struct {
	field string
	// object is nil if the holder has no type.
	object   *Object
	clearAll bool
	set      Data
	removed  []string
}

// Clear returns the patch that removes all the data.
func Clear() *Patch { return &Patch{clearAll: true} }

// Written returns the keys that the patch sets, with their values.
func (p *Patch) Written() Data {
	if p == nil {
		return ""
	}
	return p.set
}

// Apply returns the stored data after the patch. It fails if the result is too large or does not fit its type.
func (p *Patch) Apply(stored Data) (Data, error) {
	switch {
	case p == nil:
		return stored, nil
	case p.clearAll, stored == "" && p.set.IsEmpty():
		return "", nil
	}
	merged := topLevel(stored)
	maps.Copy(merged, topLevel(p.set))
	maps.DeleteFunc(merged, func(key string, _ json.RawMessage) bool { return slices.Contains(p.removed, key) })
	result := Data(encode(merged))
	if err := checkSize(p.field, result); err != nil {
		return "", err
	}
	// The stored keys may include some that the type no longer has, and those may stay.
	return result, p.object.check(p.field, result, allowUnknown)
}

func topLevel(d Data) map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(d), &members) // Only "" fails, and it has no members.
	return members
}

// New returns the data for a new holder. field is the name under which the client sent the value.
func (t Types) New(holder Holder, field string, value any) (Data, error) {
	members, err := t.read(holder, field, value)
	if err != nil {
		return "", err
	}
	data := Data(encode(members))
	if err := checkSize(field, data); err != nil {
		return "", err
	}
	return data, t.Of(holder).check(field, data, exact)
}

// Parse is New for a JSON text.
func (t Types) Parse(holder Holder, field, text string) (Data, error) {
	if !json.Valid([]byte(text)) {
		return "", fault.BadInput(field, `%s is not valid JSON. It must be an object, such as {"color": "red"}.`, field)
	}
	return t.New(holder, field, json.RawMessage(text))
}

// Patch returns the update that the value asks for. A key whose value is null is removed.
func (t Types) Patch(holder Holder, field string, value any) (*Patch, error) {
	members, err := t.read(holder, field, value)
	if err != nil {
		return nil, err
	}
	p := &Patch{field: field, object: t.Of(holder)}
	for key, member := range members {
		if member == nil {
			p.removed = append(p.removed, key)
			delete(members, key)
		}
	}
	p.set = Data(encode(members))
	if err := checkSize(field, p.set); err != nil {
		return nil, err
	}
	return p, p.object.check(field, p.set, allowMissing)
}

// read returns the members of an object that a client sent, as plain JSON values.
func (t Types) read(holder Holder, field string, value any) (map[string]any, error) {
	var members map[string]any
	// The GraphQL parser gives numbers and lists in several Go types. Encoding and decoding leaves one of each.
	if decoder(encode(withEmptyLists(value))).Decode(&members) != nil || members == nil {
		return nil, fault.BadInput(field, `%s must be a JSON object, such as {"color": "red"}.`, field)
	}
	if object := t.Of(holder); object != nil && field == TypedField {
		object.coerce(members)
	}
	if depth(members) > maxDepth {
		return nil, fault.TooMuch(field, maxDepth, "%s is more than %d levels deep. Flatten it.", field, maxDepth)
	}
	return members, nil
}

// withEmptyLists replaces each nil list in a value. That is how the GraphQL parser gives a literal [], and JSON
// would make it null.
func withEmptyLists(value any) any {
	switch value := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = withEmptyLists(member)
		}
		return members
	case []any:
		items := make([]any, len(value))
		for n, item := range value {
			items[n] = withEmptyLists(item)
		}
		return items
	default:
		return value
	}
}

func checkSize(field string, data Data) error {
	if len(data) > maxBytes {
		return fault.TooMuch(field, maxBytes, "%s would be larger than %d bytes as JSON. Store less.", field, maxBytes)
	}
	return nil
}

// depth counts the objects and lists that are nested in each other.
func depth(value any) (deepest int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			deepest = max(deepest, depth(member))
		}
	case []any:
		for _, item := range value {
			deepest = max(deepest, depth(item))
		}
	default:
		return 0
	}
	return deepest + 1
}

func decoder(text string) *json.Decoder {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	return d
}

// encode returns a value's JSON, or "" for a value that JSON cannot hold.
func encode(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

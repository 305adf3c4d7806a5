package importfile

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// jsonLines is the layout of one JSON object on each line.
type jsonLines struct {
	matcher *matcher
	// latest is the binding of the row before, whose fields the next row usually has too.
	latest *binding
}

// nesting joins the name of a field to that of the object that holds it.
const nesting = " > "

func firstContent(head []line) string {
	for _, l := range head {
		if !isComment(l.text) {
			return trim(l.text)
		}
	}
	return ""
}

func looksLikeJSON(head []line) bool {
	first := firstContent(head)
	return first == "[" || strings.HasPrefix(strings.TrimLeft(first, "[ "), "{")
}

func detectJSONLines(head []line, m *matcher) (layout, error) {
	switch first := firstContent(head); {
	case strings.HasPrefix(first, "["):
		return nil, errors.New("a JSON array, not JSON Lines; convert it with: jq -c '.[]'")
	case first == "{":
		return nil, errors.New("JSON Lines has each object on one line; convert the file with: jq -c")
	default:
		return &jsonLines{matcher: m, latest: m.bind(nil)}, nil
	}
}

func (j *jsonLines) next(in *lines) (*row, error) {
	for {
		l, err := in.nextBelow(0)
		if err != nil {
			return nil, err
		}
		if !isComment(l.text) {
			return j.parse(l), nil
		}
	}
}

func (j *jsonLines) parse(l line) *row {
	r := &row{line: l.number}
	if !utf8.ValidString(l.text) {
		// Decoding would replace the bad bytes and so hide them.
		r.cells, r.lostRestriction = []string{l.text}, mentionsRestriction(l.text)
		return r
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(trim(l.text)), &object); err != nil {
		r.fail(jsonReason(err))
		r.lostRestriction = mentionsRestriction(l.text)
	}
	names := slices.Sorted(maps.Keys(object))
	if !slices.Equal(names, j.latest.headings) {
		j.latest = j.matcher.bind(names)
		j.matcher.adopt(j.latest)
	}
	if j.latest.twice != "" {
		r.fail(j.latest.twice + " is given twice")
	}
	cells := make([]string, len(names))
	for position, name := range names {
		if i := slices.Index(j.latest.positions, position); i >= 0 {
			cells[position] = r.jsonCell(j.latest.columns[i], name, object[name])
		} else if object[name][0] == '{' && j.matcher.mapped[headingKey(name)] != ignore {
			var inner map[string]any
			_ = json.Unmarshal(object[name], &inner) // The whole line is valid JSON.
			j.suspectFields(name, inner)
		}
	}
	j.latest.arrange(r, cells)
	return r
}

// suspectFields looks at the names inside an unknown object at any depth, such as "settings": {"private": true}.
func (j *jsonLines) suspectFields(outer string, object map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if j.matcher.isAlarming(name) {
			j.matcher.alarming.add(outer + nesting + name)
		}
		if inner, ok := object[name].(map[string]any); ok {
			j.suspectFields(outer, inner)
		}
	}
}

func jsonReason(err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return "not valid JSON: " + syntax.Error()
	}
	return "not a JSON object"
}

// jsonCell returns a field's value as text. It keeps a number as it is written, since a float64 would round a
// long id.
func (r *row) jsonCell(c column, field string, raw json.RawMessage) (value string) {
	switch raw[0] {
	case '"', 'n':
		_ = json.Unmarshal(raw, &value) // The whole line is valid JSON.
		return value
	case '{', '[', 't', 'f':
		if c.structured || c.guarded {
			return string(raw)
		}
		// A field such as "name": {...} only happens to have another name of an optional column.
		if c.required || headingKey(field) == headingKey(c.name) {
			r.fail(c.name + " is neither a string nor a number")
		}
		return ""
	default:
		return string(raw)
	}
}

func (j *jsonLines) notes() []string {
	return j.matcher.notes("fields")
}

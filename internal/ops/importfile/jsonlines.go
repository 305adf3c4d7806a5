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
	columns columns
	keys    []string
	unknown ignored
}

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

func detectJSONLines(head []line, cs columns) (layout, error) {
	switch first := firstContent(head); {
	case strings.HasPrefix(first, "["):
		return nil, errors.New("a JSON array, not JSON Lines; convert it with: jq -c '.[]'")
	case first == "{":
		return nil, errors.New("JSON Lines has each object on one line; convert the file with: jq -c")
	default:
		return &jsonLines{columns: cs, keys: cs.keys()}, nil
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
	r := &row{line: l.number, columns: j.columns, cells: make([]string, len(j.columns))}
	if !utf8.ValidString(l.text) {
		// Decoding would replace the bad bytes and so hide them.
		r.cells[0] = l.text
		return r
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(trim(l.text)), &object); err != nil {
		r.fail(jsonReason(err))
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		i := slices.Index(j.keys, headingKey(name))
		if i < 0 {
			j.unknown.add(name)
			continue
		}
		value, ok := scalar(object[name])
		switch {
		case !ok:
			r.fail(j.columns[i].name + " is neither a string nor a number")
		case r.cells[i] != "":
			r.fail(j.columns[i].name + " is given twice")
		}
		r.cells[i] = value
	}
	return r
}

func jsonReason(err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return "not valid JSON: " + syntax.Error()
	}
	return "not a JSON object"
}

// scalar returns a JSON string, number or null as text. It keeps a number as it is written, since a float64
// would round a long id.
func scalar(raw json.RawMessage) (value string, ok bool) {
	switch raw[0] {
	case '{', '[', 't', 'f':
		return "", false
	case '"', 'n':
		err := json.Unmarshal(raw, &value)
		return value, err == nil
	default:
		return string(raw), true
	}
}

func (j *jsonLines) notes() []string {
	return j.unknown.notes("fields")
}

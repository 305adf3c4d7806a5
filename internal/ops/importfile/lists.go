package importfile

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Attachment is a file in the media folder.
type Attachment struct {
	Path    string
	AltText string
}

// UnmarshalJSON reads a path, or an object with a path and perhaps an alt text.
func (a *Attachment) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &a.Path) == nil {
		return nil
	}
	var object struct {
		Path, File, URL, Alt, AltText string
		SnakeCaseAlt                  string `json:"alt_text"`
	}
	err := json.Unmarshal(data, &object)
	a.Path, a.AltText = cmp.Or(object.Path, object.File, object.URL), cmp.Or(object.Alt, object.AltText, object.SnakeCaseAlt)
	return err
}

// list reads a JSON array of strings, or items with a comma, semicolon, bar or line break between them.
// That covers the way in which Python and PostgreSQL print a list.
func (r *row) list(name string) (items []string) {
	cell := r.trimmed(name)
	if cell == "" || json.Unmarshal([]byte(cell), &items) == nil {
		return items
	}
	items = nil
	bracketed := len(cell) > 1 && (cell[0] == '[' && cell[len(cell)-1] == ']' || cell[0] == '{' && cell[len(cell)-1] == '}')
	if bracketed {
		cell = cell[1 : len(cell)-1]
	}
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		item = trim(item)
		if bracketed {
			item = strings.Trim(item, `"'`)
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// attachments is list for files, whose JSON form may hold objects.
func (r *row) attachments(name string) (files []Attachment) {
	cell := r.trimmed(name)
	if strings.HasPrefix(cell, `{"`) {
		cell = "[" + cell + "]"
	}
	if cell == "" || json.Unmarshal([]byte(cell), &files) == nil {
		return files
	}
	files = nil
	for _, path := range r.list(name) {
		files = append(files, Attachment{Path: path})
	}
	return files
}

// custom returns a cell that should hold a JSON object, or "" if it holds nothing.
func (r *row) custom() string {
	cell := r.trimmed("custom")
	if cell == "null" || cell == "{}" {
		return ""
	}
	return cell
}

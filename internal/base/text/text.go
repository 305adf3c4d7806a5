// Package text holds the rules for what users write: how it is measured, and
// when two handles are the same. Text is checked, never altered.
package text

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/kith/kith/internal/base/fault"
)

// Limit bounds a text in user-perceived characters and in bytes: one character
// can be any number of bytes.
type Limit struct {
	Characters int
	Bytes      int
}

// Characters returns a limit that allows 32 bytes for each character.
func Characters(n int) Limit { return Limit{Characters: n, Bytes: 32 * n} }

// Check refuses a text that is past the limit or is not UTF-8.
func (l Limit) Check(field, text string) error {
	switch {
	case len(text) > l.Bytes:
		return fault.TooMuch(field, l.Bytes, "%s is larger than %d bytes. Shorten it.", field, l.Bytes)
	case !utf8.ValidString(text):
		return fault.BadInput(field, "%s is not valid UTF-8.", field)
	case len(text) > l.Characters && uniseg.GraphemeClusterCount(text) > l.Characters:
		return fault.TooMuch(field, l.Characters, "%s is longer than %d characters. Shorten it.", field, l.Characters)
	}
	return nil
}

// Require is Check that also refuses a text that is empty or only white space.
func (l Limit) Require(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.BadInput(field, "%s must not be empty.", field)
	}
	return l.Check(field, text)
}

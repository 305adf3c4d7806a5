package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/fault"
)

// blankGlyphs draw nothing, although Unicode files them as symbols or letters: the empty Braille cell, the
// musical null notehead and two Egyptian blanks.
const blankGlyphs = "\u2800\U0001D159\U00013441\U00013442"

// IsIgnorable reports whether r draws nothing and takes no room, as joiners, direction marks and fillers do.
func IsIgnorable(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || IsIgnorable(r) || r >= utf8.RuneSelf && strings.ContainsRune(blankGlyphs, r)
}

// IsBlank reports whether a text has nothing that a reader could see.
func IsBlank(text string) bool { return strings.TrimLeftFunc(text, isBlank) == "" }

// WithoutIgnorables is for input that is pasted. Address books wrap a phone number in direction marks.
func WithoutIgnorables(text string) string {
	return strings.Map(func(r rune) rune {
		if IsIgnorable(r) {
			return -1
		}
		return r
	}, text)
}

// RequireName is Require for a name or a title. That is shown within other people's sentences, so it must be
// visible, be one line, and leave the direction of what follows alone.
func (l Limit) RequireName(field, name string) error {
	if err := l.Require(field, name); err != nil {
		return err
	}
	for _, r := range name {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || setsDirection(r) {
			return fault.BadInput(field, "%s must be one line, without control characters such as %U.", field, r)
		}
	}
	if IsBlank(name) {
		return fault.BadInput(field, "%s must have a visible character.", field)
	}
	return nil
}

// setsDirection reports whether r starts or ends a run of text with a direction of its own. The three marks that
// only stand for a letter of one direction do not, and right-to-left keyboards type them.
func setsDirection(r rune) bool {
	return unicode.Is(unicode.Bidi_Control, r) && !strings.ContainsRune("\u200E\u200F\u061C", r)
}

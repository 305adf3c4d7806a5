package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/kith/kith/internal/base/fault"
)

const handleCharacters = 30

// Fold returns the form in which texts are compared: it ignores letter case and
// width, and nothing else. Databases disagree on collation, so it is done here.
func Fold(text string) string {
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(width.Fold.String(text))))
}

// CheckHandle accepts 1 to 30 letters with their marks, digits or underscores, with single dots or hyphens
// between them. Every stored handle passes. NewHandle is stricter.
func CheckHandle(field, handle string) error {
	if err := Characters(handleCharacters).Require(field, handle); err != nil {
		return err
	}
	folded := width.Fold.String(handle)
	switch r, size := utf8.DecodeRuneInString(folded[handleLength(folded):]); {
	case size == 0:
		return nil
	case IsIgnorable(r):
		return errInvisible(field, r)
	case separatesHandle(r):
		return fault.BadInput(field, "%s may have %q only between letters, digits or _.", field, r)
	default:
		return fault.BadInput(field, "%s may hold only letters, digits and _, and . or - between them, not %q.", field, r)
	}
}

func errInvisible(field string, r rune) error {
	return fault.BadInput(field, "%s must not hold the invisible character %U.", field, r)
}

// NewHandle checks a handle that someone wants to take, so that it cannot pass for another. It returns the
// handle to store, which is in plain letters.
func NewHandle(field, wanted string) (string, error) {
	if err := CheckHandle(field, wanted); err != nil {
		return "", err
	}
	if blank := strings.IndexFunc(wanted, isBlank); blank >= 0 {
		return "", errInvisible(field, firstRune(wanted[blank:]))
	}
	handle := PlainLetters(wanted)
	folded := Fold(handle)
	if strings.ContainsFunc(folded, isConjoiningJamo) {
		return "", fault.BadInput(field, "%s must write Hangul in syllables, or in the letters of a keyboard.", field)
	}
	var alphabets []string
	for _, name := range []string{"Latin", "Cyrillic", "Greek"} {
		if strings.ContainsFunc(folded, func(r rune) bool { return unicode.Is(unicode.Scripts[name], r) }) {
			alphabets = append(alphabets, name)
		}
	}
	if len(alphabets) > 1 {
		return "", fault.BadInput(field, "%s must not mix %s and %s letters, which look alike.", field, alphabets[0], alphabets[1])
	}
	return handle, CheckHandle(field, handle)
}

// isConjoiningJamo reports whether r is a part of a Hangul syllable. Alone, it looks like the letter that a
// keyboard types.
func isConjoiningJamo(r rune) bool { return '\u1100' <= r && r <= '\u11FF' }

// PlainLetters replaces compatibility forms, such as mathematical bold, by their plain letters. It leaves those
// that Fold ignores anyway, and those of Thai, Lao and Hangul, which are what their keyboards type.
func PlainLetters(handle string) string {
	var plain strings.Builder
	for _, r := range handle {
		letter := string(r)
		if r >= utf8.RuneSelf && !unicode.In(r, unicode.Thai, unicode.Lao, unicode.Hangul) {
			if compatible := norm.NFKC.String(letter); Fold(compatible) != Fold(letter) {
				letter = compatible
			}
		}
		plain.WriteString(letter)
	}
	// The vowel AM of Thai and of Lao looks the same when it is typed in two parts.
	handle = strings.ReplaceAll(plain.String(), "\u0E4D\u0E32", "\u0E33")
	return strings.ReplaceAll(handle, "\u0ECD\u0EB2", "\u0EB3")
}

// AsMeant returns what a user typed to sign in or to search, without a leading @ and the spaces around it.
func AsMeant(typed string) string {
	typed = strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || IsIgnorable(r) })
	if first, size := utf8.DecodeRuneInString(typed); isAtSign(first) {
		return typed[size:]
	}
	return typed
}

// handleLength counts the bytes at the start of text that a handle can hold.
func handleLength(text string) int { return wordLength(text, joinsHandle) }

func joinsHandle(_, r, next rune) bool { return separatesHandle(r) && startsWord(next) }

func separatesHandle(r rune) bool { return strings.ContainsRune(".-．－", r) }

package text

import (
	"unicode"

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

// CheckHandle accepts 1 to 30 letters with their marks, digits or underscores.
func CheckHandle(field, handle string) error {
	if err := Characters(handleCharacters).Require(field, handle); err != nil {
		return err
	}
	afterLetter := false
	for _, r := range width.Fold.String(handle) {
		switch {
		case isInvisible(r):
			return fault.BadInput(field, "%s must not hold the invisible character %U.", field, r)
		case unicode.IsLetter(r), unicode.IsMark(r) && afterLetter:
			afterLetter = true
		case unicode.IsDigit(r), r == '_':
			afterLetter = false
		default:
			return fault.BadInput(field, "%s may hold only letters, digits and _, not %q.", field, r)
		}
	}
	return nil
}

// isInvisible reports whether r is a letter or mark that draws nothing. With those, two different handles
// could look the same.
func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

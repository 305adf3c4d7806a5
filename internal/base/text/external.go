package text

import (
	"unicode/utf8"

	"github.com/kith/kith/internal/base/fault"
)

const externalIDBytes = 255

// CheckExternalID accepts the id that a user or a post has in the operator's own product: any text of 1 to
// 255 bytes. Such ids are compared exactly.
func CheckExternalID(field, externalID string) error {
	switch {
	case externalID == "":
		return fault.BadInput(field, "%s must not be empty.", field)
	case len(externalID) > externalIDBytes:
		return fault.TooMuch(field, externalIDBytes, "%s is larger than %d bytes.", field, externalIDBytes)
	case !utf8.ValidString(externalID):
		return fault.BadInput(field, "%s is not valid UTF-8.", field)
	}
	return nil
}

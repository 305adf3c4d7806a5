package account

import (
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"github.com/kith/kith/internal/fault"
)

// normalPhone returns a number in E.164, the one spelling that is stored and claimed.
func normalPhone(field, written string) (string, error) {
	number, err := phonenumbers.Parse(written, "")
	// The parser reads letters as the digits of their keys, and drops an extension.
	if err != nil || strings.ContainsFunc(written, unicode.IsLetter) || number.GetExtension() != "" || !phonenumbers.IsValidNumber(number) {
		return "", fault.BadInput(field, "%s must be a phone number with + and its country code, such as +1 202 555 0143.", field)
	}
	return phonenumbers.Format(number, phonenumbers.E164), nil
}

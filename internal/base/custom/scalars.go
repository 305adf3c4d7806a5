package custom

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/slice"
)

const (
	idScalar       = "ID"
	dateTimeScalar = "DateTime"
)

// scalarType returns one of the scalars that the operator's types may use.
func scalarType(name string) (_ valueType, known bool) {
	scalar, known := map[string]valueType{
		"Int":          {accepts: isInt, expected: "a whole number from -2147483648 to 2147483647"},
		"Float":        {accepts: isFloat, expected: "a finite number"},
		"String":       {accepts: isString, expected: "a string"},
		"Boolean":      {accepts: func(value string) bool { return value == "true" || value == "false" }, expected: "true or false"},
		idScalar:       {accepts: func(value string) bool { return isString(value) || isInteger(value) }, expected: "a string or a whole number"},
		dateTimeScalar: {accepts: isDateTime, expected: "a time such as 2026-01-31T12:00:00Z"},
		"URL":          {accepts: isURL, expected: "an http or https URL"},
		"JSON":         {accepts: func(string) bool { return true }, expected: "a value"},
	}[name]
	return scalar, known
}

func enumType(definition *ast.Definition) valueType {
	names := slice.Map(definition.EnumValues, func(v *ast.EnumValueDefinition) string { return v.Name })
	return valueType{
		accepts:  func(value string) bool { return isString(value) && slices.Contains(names, inside(value)) },
		expected: "one of " + strings.Join(names, ", "),
	}
}

func isInt(value string) bool {
	_, err := strconv.ParseInt(value, 10, 32)
	return err == nil
}

func isFloat(value string) bool {
	const digitsThatFit = 300
	if len(value) < digitsThatFit && strings.IndexByte(value, 'e') < 0 && strings.IndexByte(value, 'E') < 0 {
		return isNumber(value) // Parsing it would be most of the cost of a check.
	}
	_, err := strconv.ParseFloat(value, 64)
	return err == nil
}

func isDateTime(value string) bool {
	at, err := time.Parse(time.RFC3339, strings.Trim(value, `"`))
	return err == nil && at.UTC().Year() >= 0 && at.UTC().Year() <= 9999
}

func isURL(value string) bool {
	var text string
	if json.Unmarshal([]byte(value), &text) != nil {
		return false
	}
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

// served returns a stored scalar in the form that the API gives its type everywhere else.
func (t *valueType) served(value string) string {
	switch {
	case t.named == idScalar && !isString(value):
		return `"` + value + `"`
	case t.named == dateTimeScalar:
		at, _ := time.Parse(time.RFC3339, inside(value)) // isDateTime has accepted it.
		return at.UTC().Format(`"2006-01-02T15:04:05.000Z"`)
	}
	return value
}

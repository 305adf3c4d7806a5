package operation

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/kith/kith/internal/base/fault"
)

const maxValidationErrors = 10

// validate applies the standard rules, and stops at maxValidationErrors. The stock validator collects every
// error, and building their messages is the most expensive part.
func validate(schema *ast.Schema, document *ast.QueryDocument) []error {
	checks := rules.NewDefaultRules().GetInner()
	// This rule's suggestions take time in proportion to the length of a string value, which may be 1 MiB.
	checks[rules.ValuesOfCorrectTypeRule.Name] = rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc

	var found gqlerror.List
	var events validator.Events
	for _, rule := range slices.Sorted(maps.Keys(checks)) {
		checks[rule](&events, func(options ...validator.ErrorOption) {
			if len(found) == maxValidationErrors {
				events = validator.Events{} // The walk cannot be stopped, so remove its callbacks.
				return
			}
			err := &gqlerror.Error{Rule: rule}
			for _, apply := range options {
				apply(err)
			}
			found = append(found, err)
		})
	}
	validator.Walk(schema, document, &events)
	if found == nil {
		return nil
	}
	names := valueNames(schema, document)
	errs := make([]error, len(found))
	for i, err := range found {
		errs[i] = located(blameDocument(err, names), err.Locations)
	}
	return errs
}

// namedInput finds the argument or input field in the validator's messages
// about one that is missing or unknown.
var namedInput = regexp.MustCompile(`^(?:Field "\w+" argument|Unknown argument) "(\w+)"|^Field "\w+\.(\w+)" of required|^Field "(\w+)" is not defined`)

func blameDocument(err *gqlerror.Error, names map[gqlerror.Location]string) *fault.Error {
	if err.Rule == rules.MaxIntrospectionDepth.Name {
		const limit = 2 // The rule's limit, which gqlparser does not export.
		return fault.TooMuch("", limit, "Introspection nests lists of fields or types more than %d deep. Ask for each type by name.", limit)
	}
	var field string
	if match := namedInput.FindStringSubmatch(err.Message); match != nil {
		field = match[1] + match[2] + match[3]
	} else if len(err.Locations) > 0 {
		field = names[err.Locations[0]]
	}
	return &fault.Error{Code: fault.BadUserInput, Field: field, Message: err.Message}
}

// valueNames maps the place of each value to its argument or input field.
func valueNames(schema *ast.Schema, document *ast.QueryDocument) map[gqlerror.Location]string {
	names := map[gqlerror.Location]string{}
	var record func(name string, value *ast.Value)
	record = func(name string, value *ast.Value) {
		names[gqlerror.Location{Line: value.Position.Line, Column: value.Position.Column}] = name
		for _, child := range value.Children {
			if value.Kind == ast.ObjectValue {
				name = child.Name
			}
			record(name, child.Value)
		}
	}
	var events validator.Events
	events.OnField(func(_ *validator.Walker, field *ast.Field) {
		for _, argument := range field.Arguments {
			record(argument.Name, argument.Value)
		}
	})
	validator.Walk(schema, document, &events)
	return names
}

// blameVariable rewords the executor's refusal of a variable, whose message is
// only the end of a sentence. Any other error is returned as it is.
func blameVariable(err *gqlerror.Error) *gqlerror.Error {
	if err.Extensions["code"] != errcode.ValidationFailed || len(err.Path) < 2 {
		return err
	}
	variable := err.Path[1:] // The path starts with the word "variable".
	reason := err.Message
	// For a fraction or a huge number, gqlparser quotes a value that was never sent.
	if strings.HasPrefix(reason, "cannot use value") && strings.HasSuffix(reason, "as Int") {
		reason = "an Int must be a whole number within range"
	}
	return located(fault.BadInput(lastName(variable), "Variable $%s is not valid: %s.", variable, reason), nil)
}

func lastName(path ast.Path) string {
	for _, step := range slices.Backward(path) {
		if name, ok := step.(ast.PathName); ok {
			return string(name)
		}
	}
	return ""
}

func located(err *fault.Error, locations []gqlerror.Location) *gqlerror.Error {
	return &gqlerror.Error{Err: err, Message: err.Message, Locations: locations}
}

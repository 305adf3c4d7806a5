package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/test/kit"
)

// value is what the model expects in one place of an answer: nil, a JSON scalar,
// a []value, a custom, or one of the types below.
type value any

type (
	// opaque is a string that only a server can choose, such as an id. The model learns it from the
	// first response that has it, and requires the same value from then on.
	opaque string
	// cursor matches any non-empty string. The model then remembers that the string stands for this
	// rank.
	cursor int
	// count is a number that other users may see late, until the outbox has drained.
	count int
	// refusal expects null, and an error with this code.
	refusal string
	// object resolves its fields when they are selected.
	object struct {
		typename string
		resolve  func(field string, args gjson.Result) value
	}
)

const (
	badInput           refusal = "BAD_USER_INPUT"
	conflict           refusal = "CONFLICT"
	contentRejected    refusal = "CONTENT_REJECTED"
	forbidden          refusal = "FORBIDDEN"
	invalidCredentials refusal = "INVALID_CREDENTIALS" //nolint:gosec // An error code, not a credential.
	insufficientFunds  refusal = "INSUFFICIENT_FUNDS"
	limitExceeded      refusal = "LIMIT_EXCEEDED"
	notFound           refusal = "NOT_FOUND"
	rateLimited        refusal = "RATE_LIMITED"
	unauthenticated    refusal = "UNAUTHENTICATED"
)

type fields map[string]value

func (f fields) get(name string) value {
	found, ok := f[name]
	if !ok {
		panic("the model has no field " + name)
	}
	return found
}

// fixed is an object whose fields take no arguments.
func fixed(typename string, f fields) value {
	return object{typename, func(name string, _ gjson.Result) value { return f.get(name) }}
}

// comparison compares one response with the model, following the selections of the document.
type comparison struct {
	vars        kit.Vars
	cursors     map[string]int
	countsLag   bool
	answered    map[string]bool
	wantedCodes []string
}

// difference is where an answer first departs from the model.
type difference struct {
	path string
	want value
	got  string
}

func (c *comparison) response(root object, selections ast.SelectionSet, got kit.Response) *difference {
	found := c.object(root.typename, root, selections, got.Get("data"))
	if codes := kit.Strings(got.Get("errors.#.extensions.code")); found == nil && !slices.Equal(codes, c.wantedCodes) {
		return &difference{"errors", c.wantedCodes, got.Get("errors").Raw}
	}
	return found
}

func (c *comparison) object(path string, want object, selections ast.SelectionSet, got gjson.Result) *difference {
	for _, field := range selected(want.typename, selections) {
		answer := got.Get(field.Alias)
		if found := c.value(path+"."+field.Alias, want.resolve(field.Name, arguments(field, c.vars)), field.SelectionSet, answer); found != nil {
			return found
		}
		if answer.Type != gjson.Null && answer.Raw != "[]" {
			c.answered[want.typename+"."+field.Name] = true
		}
	}
	return nil
}

func (c *comparison) value(path string, want value, selections ast.SelectionSet, got gjson.Result) *difference {
	switch want := want.(type) {
	case object:
		if !got.IsObject() {
			if refused := c.spreadingRefusal(want, selections); refused != nil {
				return c.value(path, refused, nil, got)
			}
			return &difference{path, "a " + want.typename, got.Raw}
		}
		return c.object(path, want, selections, got)
	case []value:
		return c.list(path, want, selections, got)
	}
	if c.leaf(want, got) {
		return nil
	}
	if learned, ok := want.(*opaque); ok {
		want = *learned
	}
	return &difference{path, want, got.Raw}
}

// spreadingRefusal returns the refusal of a selected field that cannot be null. Such a refusal makes
// the whole object null.
func (c *comparison) spreadingRefusal(want object, selections ast.SelectionSet) value {
	for _, field := range selected(want.typename, selections) {
		if refused, ok := want.resolve(field.Name, arguments(field, c.vars)).(refusal); ok && field.Definition.Type.NonNull {
			return refused
		}
	}
	return nil
}

func (c *comparison) list(path string, want []value, selections ast.SelectionSet, got gjson.Result) *difference {
	items := got.Array()
	if !got.IsArray() || len(items) != len(want) {
		return &difference{path, fmt.Sprint(len(want), " items"), got.Raw}
	}
	for at, item := range items {
		if found := c.value(fmt.Sprint(path, ".", at), want[at], selections, item); found != nil {
			return found
		}
	}
	return nil
}

func (c *comparison) leaf(want value, got gjson.Result) bool {
	switch want := want.(type) {
	case refusal:
		c.wantedCodes = append(c.wantedCodes, string(want))
		return got.Type == gjson.Null
	case *opaque:
		if *want == "" {
			*want = opaque(got.Str)
		}
		return got.Str != "" && got.Str == string(*want)
	case cursor:
		c.cursors[got.Str] = int(want)
		return got.Str != ""
	case custom:
		return custom(decode(got.Raw)).String() == want.String()
	case count:
		return got.Type == gjson.Number && (c.countsLag || got.Int() == int64(want))
	default:
		return got.Value() == want
	}
}

func selected(typename string, selections ast.SelectionSet) (found []*ast.Field) {
	for _, selection := range selections {
		if fragment, ok := selection.(*ast.InlineFragment); !ok {
			found = append(found, selection.(*ast.Field))
		} else if fragment.TypeCondition == typename {
			found = append(found, selected(typename, fragment.SelectionSet)...)
		}
	}
	return found
}

func arguments(field *ast.Field, vars kit.Vars) gjson.Result {
	if len(field.Definition.Arguments) == 0 {
		return gjson.Result{}
	}
	return gjson.Parse(encode(field.ArgumentMap(vars)))
}

func encode(vars kit.Vars) string {
	text, err := json.Marshal(vars)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// decode returns nil for anything but a JSON object. It keeps numbers as they are written.
func decode(text string) (vars kit.Vars) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&vars) != nil {
		return nil
	}
	return vars
}

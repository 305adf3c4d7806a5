package scalar

import (
	"context"
	"errors"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/custom"
)

// Typed is custom data that fits the operator's type. To the executor it is a scalar, because that type is not
// known when Kith is compiled. So it applies the query's selections itself.
type Typed struct {
	Object *custom.Object
	Data   custom.Data

	operation  *graphql.OperationContext
	selections ast.SelectionSet
}

// NewTyped returns the result of the field that is being resolved: nil for no data, and an error if the data does
// not fit the type.
func NewTyped(ctx context.Context, object *custom.Object, data custom.Data) (*Typed, error) {
	if data == "" {
		return nil, nil
	}
	if err := object.CheckStored(data); err != nil {
		return nil, err
	}
	return &Typed{object, data, graphql.GetOperationContext(ctx), graphql.GetFieldContext(ctx).Field.Selections}, nil
}

// Select returns what a query selects on one of the operator's types, after its fragments and directives.
func Select(operation *graphql.OperationContext, selections ast.SelectionSet, object *custom.Object) []custom.Selection {
	fields := graphql.CollectFields(operation, selections, []string{object.Name})
	selected := make([]custom.Selection, len(fields))
	for n, f := range fields {
		var below []custom.Selection
		if inner := object.FieldType(f.Name); inner != nil {
			below = Select(operation, f.Selections, inner)
		}
		selected[n] = object.Select(f.Name, f.Alias, below)
	}
	return selected
}

func (t Typed) write(out io.StringWriter) {
	t.Object.Project(Select(t.operation, t.selections, t.Object)).Write(out, t.Data)
}

// MarshalGQL writes the selected fields.
func (t Typed) MarshalGQL(w io.Writer) { t.write(stringWriter{w}) }

// UnmarshalGQL exists only because gqlgen requires it of a scalar. No argument is a Typed.
func (*Typed) UnmarshalGQL(any) error { return errors.ErrUnsupported }

// Size returns how many bytes MarshalGQL writes, but stops counting once they are more than limit.
func (t *Typed) Size(limit int) int {
	counted := counter{limit: limit}
	if t != nil {
		t.write(&counted)
	}
	return counted.bytes
}

type stringWriter struct{ io.Writer }

func (w stringWriter) WriteString(text string) (int, error) { return io.WriteString(w.Writer, text) }

type counter struct{ bytes, limit int }

func (c *counter) WriteString(text string) (int, error) {
	c.bytes += len(text)
	if c.bytes > c.limit {
		return 0, io.ErrShortWrite
	}
	return len(text), nil
}

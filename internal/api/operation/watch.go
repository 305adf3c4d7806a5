package operation

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/fault"
)

// Watcher is told of each query and mutation before it waits for its turn. It returns the
// context to run in, and a function that takes the outcome.
type Watcher func(context.Context, Summary) (context.Context, func(Outcome))

// Summary describes an operation without any of its input.
type Summary struct {
	RequestID string
	Kind      ast.Operation
	// Name is the client's choice, and so no label for a metric.
	Name string
	// Fields are the distinct root fields, by their names in the schema.
	Fields []string
}

// Outcome says how an operation ended.
type Outcome struct {
	// Code is that of the first error, if any.
	Code fault.Code
	// Shed and Refused are what overload did to it.
	Shed, Refused bool
}

func rootFields(selections ast.SelectionSet, found []string) []string {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if !slices.Contains(found, selection.Name) {
				found = append(found, selection.Name)
			}
		case *ast.InlineFragment:
			found = rootFields(selection.SelectionSet, found)
		case *ast.FragmentSpread:
			found = rootFields(selection.Definition.SelectionSet, found)
		}
	}
	return found
}

// NewRequestID returns a name by which a client's report finds its lines in the log.
func NewRequestID() string {
	return strconv.FormatUint(rand.Uint64()|1<<63, 36) //nolint:gosec // It only has to differ.
}

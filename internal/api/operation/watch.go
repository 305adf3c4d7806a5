package operation

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/fault"
)

// Watcher is called for each query and mutation before it is queued. It returns the context to run in, and a
// function to call with the outcome.
type Watcher func(context.Context, Summary) (context.Context, func(Outcome))

// Summary describes an operation without any of its input.
type Summary struct {
	RequestID string
	Kind      ast.Operation
	// Name is chosen by the client, so it must not be used as a metric label.
	Name string
	// Fields are the distinct root fields, by their names in the schema.
	Fields []string
}

// Outcome says how an operation ended.
type Outcome struct {
	// Code is that of the first error, if any.
	Code fault.Code
	// Under overload, Shed is set if the operation ran without counts and recommendations, and Refused if it
	// did not run.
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

// NewRequestID returns a random id, which links an error that a client sees to lines in the log.
func NewRequestID() string {
	return strconv.FormatUint(rand.Uint64()|1<<63, 36) //nolint:gosec // It has to be unique, not secret.
}

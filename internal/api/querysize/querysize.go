// Package querysize owns the limits on the size of a GraphQL request.
//
// Each check takes time linear in the request, or stops at a fixed budget. A
// document that Parse returns is cheap to validate, and an operation that
// passes Check has a bounded number of values to resolve. Every refusal is a
// *fault.Error with the code LIMIT_EXCEEDED.
package querysize

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/kith/kith/internal/base/fault"
)

// The limits that an ordinary client might reach.
const (
	// MaxBytes bounds a request body or a socket message.
	MaxBytes = 1 << 20
	// MaxTokens bounds the tokens of a query and, separately, the JSON values sent with it.
	MaxTokens = 15_000
	// MaxDepth bounds nested fields. A root field has depth 1.
	MaxDepth = 15
	// MaxObjects bounds the objects of an answer whose pages are all full.
	MaxObjects = 25_000
	// MaxMutationFields bounds the root fields of a mutation.
	MaxMutationFields = 20
)

// The limits that keep parsing and validation cheap.
const (
	maxNesting     = 64      // brackets in a query or in JSON, and fragments within fragments
	maxWordBytes   = 256     // a name or a number
	maxKeys        = 1_000   // fields of one object, which gqlgen collects in quadratic time
	maxVariables   = 500     // per operation
	maxExpanded    = 50_000  // selections and argument values, once fragments are written out
	maxComparisons = 100_000 // what validation spends on fields that have to merge
)

// Document is a parsed query, with the size estimates that do not depend on variables. It is safe for
// concurrent use.
type Document struct {
	// AST is not validated yet.
	AST *ast.QueryDocument
	// Footprint estimates the bytes of memory that the document holds.
	Footprint int

	plans map[*ast.OperationDefinition]plan
}

// Parse parses a query and applies the limits that depend only on its text.
// It fails with a *fault.Error, or with the parser's *gqlerror.Error.
func Parse(schema *ast.Schema, query string) (*Document, error) {
	if len(query) > MaxBytes {
		return nil, TooManyBytes()
	}
	source := &ast.Source{Input: query}
	tokens, err := countTokens(source)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, err
	}
	expansion := newExpansion(schema, parsed)
	plans, err := expansion.document(parsed)
	if err != nil {
		return nil, err
	}
	const bytesPerToken, bytesPerBranch = 300, 150
	footprint := 2*len(query) + tokens*bytesPerToken + expansion.planned*bytesPerBranch
	return &Document{AST: parsed, Footprint: footprint, plans: plans}, nil
}

// Check applies the limit that depends on variables, as the client sent them,
// to one of the document's operations.
func (d *Document) Check(operation *ast.OperationDefinition, variables map[string]any) error {
	if d.plans[operation].objects(variables) > MaxObjects {
		return fault.TooMuch("", MaxObjects,
			"The query could return more than %d objects. Ask for smaller pages, fewer nested lists or fewer aliases.", MaxObjects)
	}
	return nil
}

// TooManyBytes is the refusal of a request longer than MaxBytes.
func TooManyBytes() *fault.Error {
	return fault.TooMuch("", MaxBytes, "The request is larger than %d bytes. Send less at once.", MaxBytes)
}

func tooDeep() error {
	return fault.TooMuch("", MaxDepth, "The query is more than %d fields deep. Split it into several.", MaxDepth)
}

func tooNested(what string) error {
	return fault.TooMuch("", maxNesting, "%s more than %d levels deep. Flatten them.", what, maxNesting)
}

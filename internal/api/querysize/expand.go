package querysize

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/fault"
)

// expansion writes a document's fragments out and merges its fields, as
// validation and execution will, and gives up when a budget is spent. The
// document is not validated yet, so any definition may be missing.
type expansion struct {
	schema    *ast.Schema
	fragments map[string]*ast.FragmentDefinition

	expanded    int
	comparisons int
	planned     int
}

// scope is the place of a selection in the expanded document.
type scope struct {
	parent *ast.Definition // the type that it selects from
	via    string          // the name of the enclosing field
	page   *length         // set when the enclosing field takes a page size for the lists inside it
	inline int             // enclosing inline fragments; validation checks the selection again for each
}

// selections is a selection set in its place.
type selections struct {
	scope
	set ast.SelectionSet
}

// use is one mention of a field in its place.
type use struct {
	scope
	field *ast.Field
}

// level holds the fields of one object of the answer.
type level struct {
	keys   []string
	uses   map[string][]use // by response key
	fields int
	sets   int
}

func newExpansion(schema *ast.Schema, document *ast.QueryDocument) *expansion {
	fragments := make(map[string]*ast.FragmentDefinition, len(document.Fragments))
	for _, fragment := range document.Fragments {
		// Of two fragments with one name, validation follows the first.
		if fragments[fragment.Name] == nil {
			fragments[fragment.Name] = fragment
		}
	}
	return &expansion{schema: schema, fragments: fragments}
}

// document plans each operation. It also expands each fragment on its own,
// used or not, because validation does.
func (e *expansion) document(document *ast.QueryDocument) (map[*ast.OperationDefinition]plan, error) {
	plans := make(map[*ast.OperationDefinition]plan, len(document.Operations))
	for _, operation := range document.Operations {
		planned, err := e.operation(operation)
		if err != nil {
			return nil, err
		}
		plans[operation] = planned
	}
	for _, fragment := range document.Fragments {
		root := selections{scope{parent: e.schema.Types[fragment.TypeCondition]}, fragment.SelectionSet}
		if _, err := e.branches([]selections{root}, 1); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

func (e *expansion) operation(operation *ast.OperationDefinition) (plan, error) {
	if len(operation.VariableDefinitions) > maxVariables {
		return plan{}, fault.TooMuch("", maxVariables, "The operation declares more than %d variables. Split it into several.", maxVariables)
	}
	root := []selections{{scope{parent: e.rootType(operation)}, operation.SelectionSet}}
	top, err := e.merge(root)
	if err != nil {
		return plan{}, err
	}
	if operation.Operation == ast.Mutation && top.mutationFields() > MaxMutationFields {
		return plan{}, fault.TooMuch("", MaxMutationFields, "The mutation has more than %d fields. Split it into several.", MaxMutationFields)
	}
	branches, err := e.descend(top, 1)
	return newPlan(operation, branches), err
}

func (e *expansion) rootType(operation *ast.OperationDefinition) *ast.Definition {
	switch operation.Operation {
	case ast.Mutation:
		return e.schema.Mutation
	case ast.Subscription:
		return e.schema.Subscription
	default:
		return e.schema.Query
	}
}

func (l *level) mutationFields() int {
	count := 0
	for _, uses := range l.uses {
		if uses[0].field.Name != "__typename" {
			count++
		}
	}
	return count
}

// branches plans the selection sets that together describe one object.
func (e *expansion) branches(sets []selections, depth int) ([]branch, error) {
	if len(sets) == 0 {
		return nil, nil
	}
	if depth > MaxDepth {
		return nil, tooDeep()
	}
	merged, err := e.merge(sets)
	if err != nil {
		return nil, err
	}
	return e.descend(merged, depth)
}

// descend plans each field of a level, and keeps those that add to the count.
func (e *expansion) descend(merged *level, depth int) ([]branch, error) {
	var branches []branch
	firstKeys := map[string]string{} // by field name
	for _, key := range merged.keys {
		var planned branch
		var below []selections
		for _, used := range merged.uses[key] {
			if firstKeys[used.field.Name] == "" {
				firstKeys[used.field.Name] = key
			}
			inner := planned.include(e.schema, used, firstKeys[used.field.Name] != key)
			if len(used.field.SelectionSet) > 0 {
				below = append(below, selections{inner, used.field.SelectionSet})
			}
		}
		var err error
		if planned.below, err = e.branches(below, depth+1); err != nil {
			return nil, err
		}
		if planned.own > 0 || len(planned.below) > 0 {
			branches = append(branches, planned)
			e.planned += 1 + len(planned.lengths)
		}
	}
	return branches, nil
}

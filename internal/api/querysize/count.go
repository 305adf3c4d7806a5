package querysize

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	defaultPageSize = 20
	maxPageSize     = 100
)

// plan counts the objects of one operation for any variables.
type plan struct {
	root     branch
	defaults map[string]*ast.Value
}

// length says how long a list is: fixed, as long as a list of ids, or else a page.
type length struct {
	fixed       int
	ids         *ast.Value
	first, last *ast.Value
}

// arguments reads argument values for one request.
type arguments struct {
	variables map[string]any
	defaults  map[string]*ast.Value
}

func newPlan(operation *ast.OperationDefinition, branches []branch) plan {
	defaults := map[string]*ast.Value{}
	for _, variable := range operation.VariableDefinitions {
		if variable.DefaultValue != nil {
			defaults[variable.Variable] = variable.DefaultValue
		}
	}
	return plan{root: branch{below: branches}, defaults: defaults}
}

// objects stops counting just past MaxObjects, so it cannot overflow.
func (p plan) objects(variables map[string]any) int {
	return p.root.objects(arguments{variables, p.defaults})
}

func (b *branch) objects(args arguments) int {
	each, page := b.own, 0
	for i := range b.below {
		if count := b.below[i].objects(args); b.below[i].pageView {
			page = max(page, count)
		} else {
			each += count
		}
	}
	each = min(each+page, MaxObjects+1)
	if len(b.lengths) == 0 {
		return each
	}
	longest := 0
	for _, length := range b.lengths {
		longest = max(longest, args.length(length))
	}
	// An empty list still costs a resolver call.
	return max(b.own, min(each*min(longest, MaxObjects+1), MaxObjects+1))
}

func (a arguments) length(of length) int {
	switch {
	case of.fixed > 0:
		return of.fixed
	case of.ids != nil:
		return a.listLength(of.ids)
	}
	first, hasFirst := a.pageSize(of.first)
	last, hasLast := a.pageSize(of.last)
	if !hasFirst && !hasLast {
		return defaultPageSize
	}
	return max(first, last)
}

// listLength counts anything but a list as one, as coercion wraps it in one.
func (a arguments) listLength(value *ast.Value) int {
	literal, sent := a.resolve(value)
	if literal != nil && literal.Kind == ast.ListValue {
		return len(literal.Children)
	}
	if list, ok := sent.([]any); ok {
		return len(list)
	}
	return 1
}

// pageSize reads a size as the executor will. One that is out of range counts
// as 0, because its resolver refuses it with a more useful error.
func (a arguments) pageSize(value *ast.Value) (size int, given bool) {
	literal, sent := a.resolve(value)
	if literal != nil && literal.Kind != ast.NullValue {
		sent = literal.Raw
	}
	if sent == nil {
		return 0, false
	}
	size, err := graphql.UnmarshalInt(sent)
	if err != nil || size < 0 || size > maxPageSize {
		return 0, true
	}
	return size, true
}

// resolve returns the literal that stands for a value, or what the client sent
// for its variable, or neither.
func (a arguments) resolve(value *ast.Value) (literal *ast.Value, sent any) {
	if value == nil || value.Kind != ast.Variable {
		return value, nil
	}
	if sent, ok := a.variables[value.Raw]; ok {
		return nil, sent
	}
	return a.defaults[value.Raw], nil
}

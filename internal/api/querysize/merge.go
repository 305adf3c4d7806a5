package querysize

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/fault"
)

// merge groups the fields of some selection sets by response key.
func (e *expansion) merge(sets []selections) (*level, error) {
	merged := &level{uses: map[string][]use{}}
	for _, set := range sets {
		if err := e.collect(merged, set, 0); err != nil {
			return nil, err
		}
	}
	if len(merged.keys) > maxKeys {
		return nil, fault.TooMuch("", maxKeys, "The query selects more than %d fields of one object. Use fewer aliases.", maxKeys)
	}
	return merged, nil
}

func (e *expansion) collect(into *level, from selections, nesting int) error {
	if nesting > maxNesting {
		return tooNested("Fragments spread themselves, or nest")
	}
	e.compareSet(into, from.scope)
	for _, selection := range from.set {
		var err error
		switch selection := selection.(type) {
		case *ast.Field:
			e.collectField(into, use{from.scope, selection})
		case *ast.InlineFragment:
			e.expanded += 1 + directivesWeight(selection.Directives)
			inner := e.narrow(from.scope, selection.TypeCondition)
			inner.inline++
			err = e.collect(into, selections{inner, selection.SelectionSet}, nesting+1)
		case *ast.FragmentSpread:
			e.expanded += 1 + directivesWeight(selection.Directives)
			err = e.collect(into, e.spread(from.scope, selection.Name), nesting+1)
		}
		if err == nil {
			err = e.withinBudget()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// collectField charges for comparing the field, arguments and all, with each
// earlier one under its key.
func (e *expansion) collectField(into *level, used use) {
	key := used.field.Alias
	earlier := into.uses[key]
	if earlier == nil {
		into.keys = append(into.keys, key)
	}
	into.uses[key] = append(earlier, used)
	into.fields++

	weight := 1 + argumentsWeight(used.field.Arguments)
	e.expanded += weight + directivesWeight(used.field.Directives)
	e.comparisons += (len(earlier)*weight + into.sets/lookupsPerComparison) * (1 + used.inline)
}

// lookupsPerComparison is how many times cheaper it is to find that a set
// lacks a key than to compare two fields.
const lookupsPerComparison = 8

// compareSet charges for comparing one more set with those merged before it.
func (e *expansion) compareSet(into *level, at scope) {
	e.comparisons += (into.sets + into.fields/lookupsPerComparison) * (1 + at.inline)
	into.sets++
}

// spread returns the selections of a fragment, or none for an unknown one.
func (e *expansion) spread(at scope, name string) selections {
	fragment := e.fragments[name]
	if fragment == nil {
		return selections{scope: at}
	}
	e.expanded += directivesWeight(fragment.Directives)
	return selections{e.narrow(at, fragment.TypeCondition), fragment.SelectionSet}
}

func (e *expansion) narrow(at scope, typeCondition string) scope {
	if typeCondition != "" {
		at.parent = e.schema.Types[typeCondition]
	}
	return at
}

func (e *expansion) withinBudget() error {
	switch {
	case e.expanded > maxExpanded:
		return fault.TooMuch("", maxExpanded,
			"With its fragments written out, the query has more than %d fields and arguments. Spread fewer fragments.", maxExpanded)
	case e.comparisons > maxComparisons:
		return fault.TooMuch("", maxComparisons,
			"The query repeats fields or fragments so often that merging them takes more than %d comparisons. Select each once.", maxComparisons)
	}
	return nil
}

func directivesWeight(directives ast.DirectiveList) int {
	weight := len(directives)
	for _, directive := range directives {
		weight += argumentsWeight(directive.Arguments)
	}
	return weight
}

func argumentsWeight(arguments ast.ArgumentList) int {
	weight := 0
	for _, argument := range arguments {
		weight += valueWeight(argument.Value, 1)
	}
	return weight
}

// valueWeight grows with depth, because validation builds a value again for
// each list or object around it.
func valueWeight(value *ast.Value, depth int) int {
	const bytesPerUnit = 1024
	weight := depth + len(value.Raw)/bytesPerUnit
	for _, child := range value.Children {
		weight += valueWeight(child.Value, depth+1)
	}
	return weight
}

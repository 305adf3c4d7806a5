package model

import (
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/test/kit"
)

// A field counts as travelled once a server has answered it with something other
// than null or an empty list, and the model has agreed.
func TestNoRoadIsForgotten(t *testing.T) {
	t.Parallel()
	trial := explore(t, kit.Embedded, defaultOperations)
	all := roads(trial.schema)
	for _, road := range all {
		if !trial.answered[road] {
			t.Errorf("no run travelled %s: teach it to the model, and select it in a document", road)
		}
	}
	t.Logf("%d roads", len(all))
}

func TestRoadsLeadThroughWrappersInterfacesAndUnions(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `
		type Query { version: Int }
		type Box { shelf: Shelf, named: Named, found: [Found!], label: Label }
		type Shelf { comment: Comment, box: Box }
		type Label { text: String, next: Label }
		interface Named { name: String }
		union Found = Label | Post
		type User implements Named { name: String }
		type Post { text: String }
		type Comment { text: String }`})
	kit.Equal(t, "roads", roads(schema), []string{"Box.found", "Box.named", "Box.shelf", "Query.version", "Shelf.box", "Shelf.comment"})
}

// roads returns every root field, and every other that can lead to a post, a comment or a user.
func roads(schema *ast.Schema) (found []string) {
	for name, owner := range schema.Types {
		root := owner == schema.Query || owner == schema.Mutation || owner == schema.Subscription
		for _, field := range owner.Fields {
			if owner.Kind == ast.Object && !strings.HasPrefix(field.Name, "__") && (root || leadsToContent(schema, field.Type.Name(), map[string]bool{})) {
				found = append(found, name+"."+field.Name)
			}
		}
	}
	slices.Sort(found)
	return found
}

func leadsToContent(schema *ast.Schema, typename string, visited map[string]bool) bool {
	if typename == "Post" || typename == "Comment" || typename == "User" {
		return true
	}
	if visited[typename] {
		return false
	}
	visited[typename] = true
	next := slices.Concat(
		mapped(schema.Types[typename].Fields, func(field *ast.FieldDefinition) string { return field.Type.Name() }),
		mapped(schema.PossibleTypes[typename], func(member *ast.Definition) string { return member.Name }),
	)
	return slices.ContainsFunc(next, func(name string) bool { return leadsToContent(schema, name, visited) })
}

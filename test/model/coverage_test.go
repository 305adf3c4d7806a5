package model

import (
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/test/kit"
)

// checkCoverage fails for each field that could leak content and that no run has tested. A field
// is tested once a server has answered it with something other than null or an empty list, and
// the model has agreed.
func checkCoverage(t *testing.T, trial *trial) {
	for _, field := range trial.untestedFields() {
		t.Errorf("no run tested %s: teach it to the model, and select it in a document", field)
	}
	t.Logf("%d fields can expose content", len(trial.exposing))
}

func (t *trial) untestedFields() []string {
	return where(t.exposing, func(field string) bool { return !t.answered[field] })
}

// checkRareEndings ends a run with the operations that random steps seldom bring off, for as long as no run has tested
// them. They come last because they end logins and accounts, and they do not count towards the goal.
func (r *run) checkRareEndings() {
	defer r.uncounted()()
	untested := func(names ...string) bool {
		return !r.amongCommunities && slices.ContainsFunc(names, func(name string) bool { return !r.answered["Mutation."+name] })
	}
	u := pick(r, r.activeUsers())
	if untested("logInWithCode", "resetPassword") {
		r.settle(r.by(u, changePhone, r.withCode("CHANGE_PHONE", kit.Vars{"password": u.password})))
		r.settle(request{nil, logInWithCode, r.withCode("LOG_IN", kit.Vars{})})
		r.settle(request{nil, resetPassword, r.withCode("RESET_PASSWORD", kit.Vars{"newPassword": r.text() + " reset"})})
	}
	if untested("endLogins", "deleteUser") {
		r.settle(r.by(r.bystander(), endLogins, kit.Vars{"id": u.key()}))
		r.settle(r.byKey(deleteUser, kit.Vars{"id": u.key()}))
	}
}

func TestFieldsLeadToContentThroughWrappersInterfacesAndUnions(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `
		type Query { version: Int }
		type Box { shelf: Shelf, named: Named, found: [Found!], label: Label }
		type Shelf { comment: Comment, box: Box }
		type Label { text: String, next: Label }
		interface Named { name: String }
		union Found = Label | Post
		type User implements Named { id: ID, name: String }
		type Post { id: ID, text: String }
		type Comment { id: ID, text: String }`})
	kit.Equal(t, "fields", exposingFields(schema), []string{"Box.found", "Box.named", "Box.shelf", "Query.version", "Shelf.box", "Shelf.comment"})
}

// exposingFields returns every root field, and every other field that can lead to content.
func exposingFields(schema *ast.Schema) (found []string) {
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

// leadsToContent reports whether a type is content or can reach it through its fields. Every type
// with an id counts as content, so a new type needs no entry here.
func leadsToContent(schema *ast.Schema, typename string, visited map[string]bool) bool {
	if schema.Types[typename].Fields.ForName("id") != nil {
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

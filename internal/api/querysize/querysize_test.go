package querysize

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/kith/kith/internal/base/fault"
)

//go:embed testdata/introspection.graphql
var introspection string

// loadSchema pads the schema to more types and fields than the server's has,
// because introspection is counted by them.
func loadSchema() *ast.Schema {
	return gqlparser.MustLoadSchema(&ast.Source{Input: `
		interface Node { id: ID! }
		type Query {
			feed(first: Int, last: Int): PostConnection
			node(id: ID!): Node
			nodes(ids: [ID!]!): [Node]!
			suggested(first: Int): [User!]
			viewer: User
		}
		type Mutation { like(id: ID): Post ` + repeat(80, "m#: ID ") + `}
		type User implements Node { id: ID! name: String friend: User posts(first: Int): PostConnection }
		type Post implements Node { id: ID! text: String author: User mentions: [User!]! replies(first: Int): PostConnection }
		type PostConnection { edges: [PostEdge!]! nodes: [Post]! pageInfo: PageInfo! }
		type PostEdge { cursor: String! node: Post }
		type PageInfo { endCursor: String }
	` + repeat(150, "type T# { id: ID } ")})
}

// repeat writes the text n times, with its number for each # and the next for each +.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(text))
	}
	return all.String()
}

func nest(n int, opening, inner, closing string) string {
	return strings.Repeat(opening, n) + inner + strings.Repeat(closing, n)
}

func variables(text string) map[string]any {
	var values map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&values) // No variables is a case too.
	return values
}

func check(schema *ast.Schema, query string) error {
	document, err := Parse(schema, query)
	if err != nil {
		return err
	}
	return document.Check(document.AST.Operations[0], nil)
}

func TestObjectsAreCountedByPageSizes(t *testing.T) {
	schema := loadSchema()
	const paged = "query($n: Int = 7) { suggested(first: $n) { id } }"
	for _, c := range []struct {
		query, variables string
		want             int
	}{
		{"{ viewer { id name friend { id } } }", "", 2},
		{"{ suggested { id } }", "", 20},
		{"{ suggested(first: null) { id } }", "", 20},
		{"{ suggested(first: 0) { friend { id } } }", "", 1},
		{"{ suggested(first: 101) { friend { id } } }", "", 1},
		{"{ suggested(first: -5) { id } viewer { id } }", "", 2},
		{"{ suggested(first: 99999999999999999999) { id } }", "", 1},
		{paged, "", 7},
		{paged, `{"n": 100}`, 100},
		{paged, `{"n": "100"}`, 100},
		{paged, `{"n": null}`, 20},
		{paged, `{"n": 9223372036854775807}`, 1},
		{"query($a: Int, $b: Int) { feed(first: $a, last: $b) { nodes { id } } }", `{"b": 5}`, 1 + 5},
		{"{ feed(first: 10) { edges { cursor node { author { id } } } pageInfo { endCursor } } }", "", 2 + 10*2},
		{"{ feed(first: 10) { edges { node { id } } nodes { author { id } } } }", "", 1 + 10*2},
		{"{ feed(first: 10) { nodes { id } again: nodes { id } } }", "", 1 + 10*2},
		{"{ feed(first: 10) { nodes { text again: text mentions { id } } } }", "", 1 + 10*(2+3)},
		{"{ feed(first: 10) { nodes { replies(first: 5) { nodes { id } } } } }", "", 1 + 10*(2+5)},
		{"{ viewer { id } ...V } fragment V on Query { viewer { friend { id } } }", "", 2},
		{`{ node(id: 1) { ... on User { p: posts(first: 1) { nodes { id } } } ... on Post { p: replies(first: 9) { nodes { id } } } } }`, "", 2 + 9},
		{"{ nodes(ids: [1, 2, 3, 4]) { id } }", "", 4},
		{"query($ids: [ID!]!) { nodes(ids: $ids) { id } }", `{"ids": [1, 2]}`, 2},
		{"query($ids: [ID!]!) { nodes(ids: $ids) { id } }", `{"ids": 1}`, 1},
	} {
		document, err := Parse(schema, c.query)
		if err != nil {
			t.Fatalf("%s: %v", c.query, err)
		}
		if got := document.plans[document.AST.Operations[0]].objects(variables(c.variables)); got != c.want {
			t.Errorf("%s %s: counted %d objects, want %d", c.query, c.variables, got, c.want)
		}
	}
}

func TestHonestQueriesPass(t *testing.T) {
	schema := loadSchema()
	for name, query := range map[string]string{
		"introspection": introspection,
		"depth 15":      "{ viewer {" + nest(13, "friend {", "id", "}") + "} }",
		"20 mutations":  "mutation { __typename" + repeat(20, " a#: like { id }") + "}",
		"most objects":  "{" + repeat(250, "a#: suggested(first: 100) { id } ") + "}",
		"15,000 tokens": "{ nodes(ids: [" + repeat(14_988, "# ") + "]) { id } }",
		"a long text":   `mutation { like(id: "` + strings.Repeat("界", 300_000) + `") { id } }`,
		"Relay": `{ feed(first: 50) { edges { cursor node { __typename id ...Card } } } }
			fragment Card on Post { id ` + repeat(40, "...Part# ") + `}
			fragment Avatar on User { __typename id name }` +
			repeat(40, "fragment Part# on Post { __typename id text author { id ...Avatar } mentions { ...Avatar } }"),
	} {
		if err := check(schema, query); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type abuse struct {
	query string
	limit int
}

func abuses() map[string]abuse {
	return map[string]abuse{
		"bytes":                   {"{ viewer { id } }" + strings.Repeat(" ", MaxBytes), MaxBytes},
		"tokens":                  {"{ nodes(ids: [" + repeat(14_989, "# ") + "]) { id } }", MaxTokens},
		"comments":                {strings.Repeat("#\n", 400_000) + "{ viewer { id } }", MaxTokens},
		"depth":                   {"{ viewer {" + nest(14, "friend {", "id", "}") + "} }", MaxDepth},
		"depth by the thousand":   {nest(100_000, "{ a", "", "}"), MaxDepth},
		"depth through fragments": {"{ viewer { ...F0 } }" + repeat(14, "fragment F# on User { friend { ...F+ } }") + "fragment F14 on User { id }", MaxDepth},
		"nested literal":          {"{ nodes(ids: " + nest(5000, "[", "1", "]") + ") { id } }", maxNesting},
		"long name":               {"{ " + strings.Repeat("a", 500_000) + " }", maxWordBytes},
		"variables":               {"query(" + repeat(501, "$v#: ID ") + ") { viewer { id } }", maxVariables},
		"objects":                 {"{ viewer { id }" + repeat(250, " a#: suggested(first: 100) { id }") + "}", MaxObjects},
		"overflowing pages":       {"{ feed(first: 100) {" + nest(6, "nodes { replies(first: 100) {", "nodes { id }", "}}") + "} }", MaxObjects},
		"aliases in a page":       {"{ feed(first: 100) { nodes {" + repeat(900, " a#: text") + "} } }", MaxObjects},
		"aliases":                 {"{" + repeat(4000, " a#: __typename") + "}", maxKeys},
		"mutations":               {"mutation { ...M ... { a: like { id } } } fragment M on Mutation {" + repeat(20, " a#: like { id }") + "}", MaxMutationFields},
		"repeated field":          {"{ viewer {" + strings.Repeat(" id", 4000) + "} }", maxComparisons},
		"repeated parents":        {"{" + strings.Repeat(" viewer { id name }", 1000) + "}", maxComparisons},
		"repeats inside inlines":  {"{ viewer {" + nest(50, "... {", strings.Repeat(" id", 300), "}") + "} }", maxComparisons},
		"repeats left unused":     {"{ viewer { id } } fragment F on User {" + strings.Repeat(" id", 4000) + "}", maxComparisons},
		"many fragments":          {"{ viewer {" + repeat(1200, " ...F#") + "} }" + repeat(1200, "fragment F# on User { a#: id }"), maxComparisons},
		"fragment bomb":           {"{ ...F0 }" + repeat(40, "fragment F# on Query { ...F+ ...F+ }") + "fragment F40 on Query { __typename }", maxComparisons},
		"alias bomb": {"{ viewer { ...F0 } }" + repeat(12, "fragment F# on User { a: friend { ...F+ } b: friend { ...F+ } c: friend { ...F+ } }") +
			"fragment F12 on User { id }", maxExpanded},
		"many operations":      {repeat(1000, "query Q# { ...F }") + "fragment F on Query { nodes(ids: [" + repeat(5000, "# ") + "]) { id } }", maxExpanded},
		"fragment chain":       {"{ ...F0 }" + repeat(1500, "fragment F# on Query { ...F+ }"), maxNesting},
		"cycle":                {"{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }", maxNesting},
		"cycle through fields": {"{ viewer { ...A } } fragment A on User { friend { ...A } }", MaxDepth},
		"__schema recursion":   {"{ __schema { types {" + nest(3, "fields { type {", "name", "}}") + "} } }", MaxObjects},
		"__type recursion":     {`{ __type(name: "Query") {` + nest(3, "fields { type { ofType {", "name", "}}}") + "} }", MaxObjects},
	}
}

func TestAbuseIsRefusedWithItsLimit(t *testing.T) {
	schema := loadSchema()
	for name, c := range abuses() {
		err := check(schema, c.query)
		if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.LimitExceeded || refusal.Limit != c.limit {
			t.Errorf("%s: got %v, want the limit of %d", name, err, c.limit)
		}
	}
}

func TestJSONStringsAreNotStructure(t *testing.T) {
	text := `{"text": "\\", "more": "\"` + strings.Repeat("[,", 20_000) + `"}`
	if err := CheckJSON([]byte(text)); err != nil {
		t.Error(err)
	}
	if CheckJSON([]byte(`{"text": "\\", "more": `+strings.Repeat("[", maxNesting))) == nil {
		t.Error("an escaped backslash hid the nesting after it")
	}
}

func BenchmarkRefusal(b *testing.B) {
	schema := loadSchema()
	for name, c := range abuses() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = check(schema, c.query)
			}
		})
	}
}

// FuzzParse compares the size check with a simple walk of every document that passes it.
func FuzzParse(f *testing.F) {
	schema := loadSchema()
	f.Add(introspection, "{}")
	f.Add("query($n: Int = 3, $i: [ID!]!) { feed(last: $n) { edges { node { ...P } } } nodes(ids: $i) { id } } fragment P on Post { a: text text }", `{"n":100,"i":[1]}`)
	f.Add("mutation { like(id: 1) { ... on Post @skip(if: true) { replies { nodes { id } } } } }", "")
	for _, c := range abuses() {
		if len(c.query) < 2000 {
			f.Add(c.query, "")
		}
	}
	f.Fuzz(func(t *testing.T, query, sent string) {
		document, err := Parse(schema, query)
		if err != nil || CheckJSON([]byte(sent)) != nil {
			return
		}
		_ = validator.ValidateWithRules(schema, document.AST, nil) // It has to end, valid or not.
		for _, operation := range document.AST.Operations {
			if got := depth(document.AST, operation.SelectionSet); got > MaxDepth {
				t.Errorf("let depth %d through", got)
			}
			if got := document.plans[operation].objects(variables(sent)); got < 0 || got > MaxObjects+1 {
				t.Errorf("counted %d objects", got)
			}
		}
	})
}

func depth(document *ast.QueryDocument, set ast.SelectionSet) (deepest int) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			deepest = max(deepest, 1+depth(document, selection.SelectionSet))
		case *ast.InlineFragment:
			deepest = max(deepest, depth(document, selection.SelectionSet))
		case *ast.FragmentSpread:
			if fragment := document.Fragments.ForName(selection.Name); fragment != nil {
				deepest = max(deepest, depth(document, fragment.SelectionSet))
			}
		}
	}
	return deepest
}

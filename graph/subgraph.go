package graph

import (
	"context"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/view"
)

// Resolvers is ResolverRoot with the two fields of a subgraph, for which gqlgen generates no resolver.
type Resolvers interface {
	ResolverRoot
	SubgraphSDL() string
	// Entities adds its errors to the response itself.
	Entities(ctx context.Context, representations []*custom.JSON) []view.Node
}

//nolint:revive,unparam // gqlgen calls it by this name, and expects this signature.
func (ec *executionContext) __resolve__service(context.Context) (Service, error) {
	return Service{Sdl: ec.Resolvers.(Resolvers).SubgraphSDL()}, nil
}

//nolint:revive // gqlgen calls it by this name.
func (ec *executionContext) __resolve_entities(ctx context.Context, representations []*custom.JSON) []view.Node {
	return ec.Resolvers.(Resolvers).Entities(ctx, representations)
}

// SubgraphSDL returns the schema as an Apollo Federation 2 subgraph gives it to be composed.
func SubgraphSDL(types custom.Types) (string, error) {
	schema, err := Describe(types, false)
	if err != nil {
		return "", err
	}
	var sdl strings.Builder
	sdl.WriteString(`extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@shareable"])` + "\n\n")
	for _, entity := range []string{"User", "Post"} {
		for _, key := range []string{"id", "externalId"} {
			fields := &ast.Argument{Name: "fields", Value: &ast.Value{Kind: ast.StringValue, Raw: key}}
			schema.Types[entity].Directives = append(schema.Types[entity].Directives, &ast.Directive{Name: "key", Arguments: ast.ArgumentList{fields}})
		}
	}
	// Every subgraph with a connection has this type too.
	schema.Types["PageInfo"].Directives = ast.DirectiveList{{Name: "shareable"}}
	formatter.NewFormatter(&sdl, formatter.WithIndent("  ")).FormatSchema(schema)
	return sdl.String(), nil
}

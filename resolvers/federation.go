package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/view"
)

// maxRepresentations is above a page's size, because a gateway asks for the entities of nested pages together.
const maxRepresentations = 1000

// SubgraphSDL is the sdl of Query._service.
func (r *Root) SubgraphSDL() string { return r.config.SubgraphSDL }

// Entities is Query._entities. An entity that the viewer may not see is null, as it is by every other field.
func (r *Root) Entities(ctx context.Context, representations []*custom.JSON) []view.Node {
	entities := make([]view.Node, len(representations))
	if len(representations) > maxRepresentations {
		graphql.AddError(ctx, fault.TooMuch("representations", maxRepresentations,
			"_entities takes at most %d representations. Ask for smaller pages.", maxRepresentations))
		return entities
	}
	references, places := make([]view.Reference, len(representations)), map[id.Kind][]int{}
	for n, representation := range representations {
		kind, reference, err := readRepresentation(representation.Value)
		if err != nil {
			addItemError(ctx, n, err)
			continue
		}
		references[n], places[kind] = reference, append(places[kind], n)
	}
	lens := r.lens(ctx)
	fillEntities(ctx, entities, references, places[id.User], lens.Users)
	fillEntities(ctx, entities, references, places[id.Post], lens.Posts)
	return entities
}

func readRepresentation(value any) (kind id.Kind, reference view.Reference, _ error) {
	fields, _ := value.(map[string]any)
	typeName, _ := fields["__typename"].(string)
	kind = map[string]id.Kind{"User": id.User, "Post": id.Post}[typeName]
	ownID, hasID := fields["id"].(string)
	externalID, hasExternalID := fields["externalId"].(string)
	switch {
	case kind != "" && hasID:
		return kind, view.Reference{ID: kind.Parse(ownID)}, nil
	case kind != "" && hasExternalID:
		return kind, view.Reference{ExternalID: &externalID}, nil
	}
	return kind, reference, fault.BadInput("representations", "A representation needs the __typename User or Post, and an id or an externalId as a string.")
}

// fillEntities finds the entities at the places, which are all of one type.
func fillEntities[T any, Entity interface {
	*T
	view.Node
}](ctx context.Context, entities []view.Node, references []view.Reference, places []int, find func(context.Context, []view.Reference) ([]*T, error)) {
	if len(places) == 0 {
		return
	}
	found, err := find(ctx, slice.Map(places, func(n int) view.Reference { return references[n] }))
	for at, n := range places {
		if err != nil {
			addItemError(ctx, n, err)
		} else if found[at] != nil {
			entities[n] = Entity(found[at])
		}
	}
}

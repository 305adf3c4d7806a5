package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

// web/test/federation.test.ts tries the same through a real gateway.

const entities = `query($all: [_Any!]!) { _entities(representations: $all) { ... on User { handle } ... on Post { text author { handle } } } }`

func federation(_ *app.Options, o *app.ServeOptions) { o.Federation = true }

func TestEntitiesPassTheGate(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act")
		ann, bob := key.Mirror("a", "ann"), key.Mirror("b", "bob")
		open := ann.Must(postExternal, kit.Vars{"id": "run"}).Get("createPost.id").Str
		vars := kit.Vars{"all": []kit.Vars{
			{"__typename": "Post", "id": open}, {"__typename": "User", "externalId": "a"}, {"__typename": "Post", "id": ann.PostTo("FRIENDS", "secret")},
			{"__typename": "Post", "externalId": "run"}, {"__typename": "User", "id": bob.ID}, {"__typename": "User", "id": open},
		}}
		const post = `{"text":"run","author":{"handle":"ann"}}`
		kit.Equal(t, "through a key", bob.Must(entities, vars).Get("_entities").Raw, `[`+post+`,{"handle":"ann"},null,`+post+`,{"handle":"bob"},null]`)
		kit.Equal(t, "in person", w.SignIn("bob").Must(entities, vars).Get("_entities").Raw, `[`+post+`,null,null,null,{"handle":"bob"},null]`)
		kit.Equal(t, "a key alone", key.Do(entities, vars).Get("data._entities").Raw, `[null,{"handle":"ann"},null,null,{"handle":"bob"},null]`)
		anonymous := w.Client("").Do(entities, vars)
		kit.Equal(t, "without a token", anonymous.Code()+anonymous.Get("data._entities").Raw, "UNAUTHENTICATED[null,null,null,null,null,null]")

		response := bob.Do(entities, kit.Vars{"all": []any{kit.Vars{"__typename": "Comment", "id": "x"}, kit.Vars{"__typename": "User", "id": ann.ID}, 1}})
		kit.Equal(t, "bad ones fail alone", response.Get("[data._entities,errors.#.path.1]").Raw, `[[null,{"handle":"ann"},null],[0,2]]`)
		many := func(count int) kit.Vars {
			return kit.Vars{"all": slices.Repeat([]kit.Vars{{"__typename": "User", "id": ann.ID}}, count)}
		}
		bob.Must(entities, many(1000))
		bob.Fails("LIMIT_EXCEEDED", entities, many(1001))
		bob.Fails("LIMIT_EXCEEDED", `query($all: [_Any!]!) { _entities(representations: $all) { ... on User { posts(first: 100) { nodes { id } } } } }`, many(300))
	}, federation)
}

func TestTheSubgraphsSchemaObeysIntrospection(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		sdl := w.Client("").Must(`{ _service { sdl } }`, nil).Get("_service.sdl").Str
		for _, part := range []string{`type User implements Node @key(fields: "id") @key(fields: "externalId")`, "type PageInfo @shareable", "type PostData"} {
			kit.Equal(t, part, strings.Contains(sdl, part), true)
		}
		w.Servers[0].Restart(func(_ *app.Options, o *app.ServeOptions) { o.Introspection = "off" })
		w.Client("").On(0).Fails("FORBIDDEN", `{ ... { _service { sdl } } }`, nil)
	}, federation, kit.AppSchema(t, workoutTypes))
}

package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const workoutTypes = `
scalar DateTime
"A workout."
type PostData { sport: Sport!, km: Float, steps: Int, gear: ID, at: DateTime, map: URL, tags: [String!], route: [Point!], best: Point, more: JSON }
type Point { lat: Float!, lon: Float!, note: String @deprecated(reason: "Use tags.") }
enum Sport { RUN RIDE }
type MessageData { route: [Point!] }`

func TestTheAppsTypesAreInTheSchema(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		typeOf := func(owner, field string) string {
			found := w.Client("").Must(`query($name: String!) { __type(name: $name) {
				fields { name type { kind name } } inputFields { name type { kind name } } } }`, kit.Vars{"name": owner}).Get("__type.@values.@flatten")
			return found.Get(`#(name=="` + field + `").type.[kind,name]`).Raw
		}
		for place, want := range map[[2]string]string{
			{"Post", "data"}: `["OBJECT","PostData"]`, {"CreatePostInput", "data"}: `["INPUT_OBJECT","PostDataInput"]`,
			{"PostData", "sport"}: `["NON_NULL",null]`, {"PostDataInput", "sport"}: `["ENUM","Sport"]`, {"PointInput", "lat"}: `["NON_NULL",null]`,
			{"User", "data"}: "", {"AddCommentInput", "data"}: "", {"Query", "_service"}: "",
		} {
			kit.Equal(t, fmt.Sprint(place), typeOf(place[0], place[1]), want)
		}
		w.User("ann").Must(updateProfile, kit.Vars{"input": kit.Vars{"custom": kit.Vars{"free": true}}})
	}, kit.AppSchema(t, workoutTypes))
}

func TestTypedDataIsSelectedLikeAnyObject(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.Servers[1].Restart(plainExecutor)
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Must(`mutation { createPost(input: {audience: PUBLIC, data: {
			sport: RUN, km: 5, gear: 7, at: "2026-01-31T14:00:00+02:00", tags: "lone", more: {a: [1]},
			route: [{lat: 1.5, lon: -2, note: "a \"quote\", } ] \\"}, {lat: 3, lon: 4}]}}) { id } }`, nil).Get("createPost.id").Str
		ann.Post("without data")
		const query = `query($no: Boolean! = false) { user(handle: "ann") { posts { nodes {
			data { __typename sport distance: km steps gear at tags more best { lat } km @include(if: $no) route { lat } ...Rest } again: data { ... on PostData { sport } } } } } }
			fragment Rest on PostData { route { __typename lon note } }`
		for server := range 2 {
			kit.Equal(t, "the posts", bob.On(server).Must(query, nil).Get("user.posts.nodes").Raw, `[{"data":null,"again":null},`+
				`{"data":{"__typename":"PostData","sport":"RUN","distance":5,"steps":null,"gear":"7","at":"2026-01-31T12:00:00.000Z","tags":["lone"],"more":{"a":[1]},"best":null,`+
				`"route":[{"lat":1.5,"__typename":"Point","lon":-2,"note":"a \"quote\", } ] \\"},{"lat":3,"__typename":"Point","lon":4,"note":null}]},"again":{"sport":"RUN"}}]`)
		}
		for range 2 { // The second time, the results are remembered ones.
			kit.Equal(t, "one alias for two fields", bob.On(0).Read(post, `{ a: data { x: km } b: data { x: gear } }`).Raw, `{"a":{"x":5},"b":{"x":"7"}}`)
		}
		kit.Equal(t, "the compiled writer wrote it", w.App().Writer.Declined.Load(), 0)
		kit.Equal(t, "the same value as custom", bob.Read(post, "{ custom }").Get("custom.[gear,tags]").Raw, `["7",["lone"]]`)

		changes := bob.SubscribeBy(kit.EventStream, `subscription($id: ID!) { postChanged(id: $id) { data { sport km steps } } }`, kit.Vars{"id": post})
		ann.Must(editPost, kit.Vars{"input": kit.Vars{"id": post, "data": kit.Vars{"steps": 9, "km": nil}}})
		kit.Equal(t, "after an update", changes.Next().Raw, `{"data":{"sport":"RUN","km":null,"steps":9}}`)
	}, kit.AppSchema(t, workoutTypes))
}

func TestWhatDoesNotFitItsTypeIsRefusedByItsPath(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := postWith(ann, kit.Vars{"data": kit.Vars{"sport": "RUN"}})
		for value, path := range map[string]string{
			`{"sport":"run"}`: "sport", `{"sport":null}`: "sport", `{"sport":"RUN","km":"NaN"}`: "km", `{"sport":"RUN","km":"5"}`: "km", `{"sport":"RUN","km":1e999}`: "km",
			`{"sport":"RUN","steps":1099511627776}`: "steps", `{"sport":"RUN","steps":1.5}`: "steps", `{"sport":"RUN","tags":["a",1]}`: "tags[1]",
			`{"sport":"RUN","tags":[null]}`: "tags[0]", `{"sport":"RUN","at":"monday"}`: "at", `{"sport":"RUN","map":"javascript:x"}`: "map",
			`{"sport":"RUN","route":[{"lat":1,"lon":2},{"lat":1}]}`: "route[1].lon", `{"sport":"RUN","best":{"lat":1,"lon":2,"alt":3}}`: "best.alt",
			`{"sport":"RUN","best":[]}`: "best", `{"sport":"RUN","pace":1}`: "pace",
		} {
			for _, field := range []string{"data", "custom"} {
				for mutation, input := range map[string]kit.Vars{newPost: {field: json.RawMessage(value)}, editPost: {"id": post, field: json.RawMessage(value)}} {
					if message := ann.Fails("BAD_USER_INPUT", mutation, kit.Vars{"input": input}).Get("message").Str; !strings.Contains(message, field+"."+path) {
						t.Errorf("%s as %s: %q does not name %s", value, field, message, path)
					}
				}
			}
		}
		ann.Fails("BAD_USER_INPUT", newPost, kit.Vars{"input": kit.Vars{"data": kit.Vars{"km": 1}}})
		ann.Fails("BAD_USER_INPUT", newPost, kit.Vars{"input": kit.Vars{"custom": kit.Vars{"sport": "RUN", "tags": "lone"}}})
		ann.Fails("BAD_USER_INPUT", newPost, kit.Vars{"input": kit.Vars{"data": kit.Vars{"sport": "RUN"}, "custom": kit.Vars{"sport": "RUN"}}})
		kit.Equal(t, "the posts", ann.List(ann.ID, "posts", "custom", 5), []string{`{"sport":"RUN"}`})
	}, kit.AppSchema(t, workoutTypes))
}

func TestStoredDataThatNoLongerFitsCostsOnlyItsField(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		misfit := postWith(ann, kit.Vars{"custom": kit.Vars{"sport": "SWIM"}})
		postWith(ann, kit.Vars{"custom": kit.Vars{"sport": "RUN", "retired": 1}})
		for _, server := range w.Servers {
			server.Restart(kit.AppSchema(t, workoutTypes))
		}
		response := ann.Do(`{ feed { nodes { data { sport } custom } } }`, nil)
		kit.Equal(t, "the page", response.Get("data.feed.nodes").Raw, `[{"data":{"sport":"RUN"},"custom":{"retired":1,"sport":"RUN"}},{"data":null,"custom":{"sport":"SWIM"}}]`)
		kit.Equal(t, "the errors", response.Get("errors.#.[path,extensions.code]").Raw, `[[["feed","nodes",1,"data"],"CONFLICT"]]`)
		ann.Must(editPost, kit.Vars{"input": kit.Vars{"id": misfit, "data": kit.Vars{"sport": "RIDE"}}})
		ann.Must(`{ feed { nodes { data { sport } } } }`, nil)
	})
}

func TestAliasesCannotMakeTypedDataOutgrowAResponse(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		chat := ann.Direct(w.User("bob"))
		route := json.RawMessage("[" + strings.Repeat(`{"lat":1,"lon":2},`, 800) + `{"lat":1,"lon":2}]`)
		post := postWith(ann, kit.Vars{"data": kit.Vars{"sport": "RUN", "route": route}})
		selection := `{ data { ` + strings.Join(numberedLines(20, "r%d: route { ...Wide }"), " ") + ` } }`
		wide := ` fragment Wide on Point { ` + strings.Join(numberedLines(40, strings.Repeat("x", 100)+"%d: lat"), " ") + ` }`
		ann.Fails("LIMIT_EXCEEDED", `query($id: ID!) { post(id: $id) `+selection+` }`+wide, kit.Vars{"id": post})
		received := ann.Subscribe(`subscription { messageReceived `+selection+` }`+wide, nil)
		ann.Must(`mutation($input: SendMessageInput!) { sendMessage(input: $input) { id } }`,
			kit.Vars{"input": kit.Vars{"conversationId": chat, "data": kit.Vars{"route": route}, "idempotencyKey": "k"}})
		event, _ := received.Wait()
		kit.Equal(t, "the event", event.Code(), "LIMIT_EXCEEDED")
	}, kit.AppSchema(t, workoutTypes))
}

func TestABadAppSchemaIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	const good = "type PostData { a: Int }\n"
	for types, cause := range map[string]string{
		good + "type Other { a: }":                   "Expected Name",
		good + "type Other { a: Missing }":           "Missing is not in this file",
		good + "type Other { author: User }":         "User is not in this file",
		good + "type Other { a(unit: Int): Int }":    "cannot take arguments",
		good + "type Other { a: Int, a: Int }":       "only be defined once",
		good + "type Other { a: Int @unknown }":      "Undefined directive",
		good + "type CommentDatta { a: Int }":        "Nothing uses CommentDatta",
		good + "type Other":                          "one or more fields",
		good + "type PostData { b: Int }":            "PostData",
		good + "type Topic { a: Int }":               "Kith has a type named Topic",
		good + "type Query { a: Int }":               "Kith has a type named Query",
		good + "type CreatePost { a: Int }":          "Kith has a type named CreatePostInput",
		good + "type Int { a: Int }":                 "Kith has a type named Int",
		good + "input PostDataInput { a: Int }":      "Kith derives",
		good + "union Either = PostData":             "no union",
		good + "scalar Money":                        "scalar of yours",
		good + "enum UserData { A }":                 "must be a type",
		good + "extend type Post { a: Int }":         "Only type and enum",
		good + "directive @mine on FIELD_DEFINITION": "Only type and enum",
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "app.graphqls")
		kit.Equal(t, "error", os.WriteFile(path, []byte(types), 0o600), nil)
		_, err := app.Open(t.Context(), app.Options{Data: filepath.Join(folder, "data"), BackendOptions: app.BackendOptions{AppSchema: path}})
		if message := fmt.Sprint(err); !strings.Contains(message, "app.graphqls:2") || !strings.Contains(message, cause) {
			t.Errorf("%s\ngot %s, want its line and %q", types, message, cause)
		}
	}
}

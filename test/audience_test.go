package test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

const (
	createAudienceList = `mutation($name: String!, $ids: [ID!]!, $key: String) { createAudienceList(name: $name, userIds: $ids, idempotencyKey: $key) { id } }`
	updateAudienceList = `mutation($id: ID!, $name: String, $add: [ID!], $remove: [ID!]) { updateAudienceList(id: $id, name: $name, add: $add, remove: $remove) { id } }`
	deleteAudienceList = `mutation($id: ID!) { deleteAudienceList(id: $id) }`
	ownAudienceLists   = `{ viewer { audienceLists { name members { nodes { handle } } } } }`
	editAudience       = `mutation($input: UpdatePostInput!) { updatePost(input: $input) { id } }`
)

func audienceList(u *kit.User, name string, members ...string) string {
	return u.Must(createAudienceList, kit.Vars{"name": name, "ids": append([]string{}, members...)}).Get("createAudienceList.id").Str
}

func TestPostTakesACopyOfItsAudienceLists(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		ann.Befriend(bob, cat, dan)
		list := audienceList(ann, "Family", bob.ID)
		input := kit.Vars{"text": "hi", "audience": "SELECTED_FRIENDS", "audienceListIds": list, "audienceUserIds": dan.ID, "idempotencyKey": "k"}
		post := postWith(ann, input)
		readers := func() (handles string) {
			for _, u := range []*kit.User{bob, cat, dan} {
				if u.Read(post, "{ id }").IsObject() {
					handles += u.Handle + " "
				}
			}
			return strings.TrimSpace(handles)
		}
		kit.Equal(t, "as written", readers(), "bob dan")
		ann.Must(updateAudienceList, kit.Vars{"id": list, "name": "Kin", "add": cat.ID, "remove": bob.ID})
		kit.Equal(t, "the list", ann.Must(ownAudienceLists, nil).Get("viewer.audienceLists").Raw, `[{"name":"Kin","members":{"nodes":[{"handle":"cat"}]}}]`)
		kit.Equal(t, "after the list changed", readers(), "bob dan")
		ann.Must(editAudience, kit.Vars{"input": kit.Vars{"id": post, "audienceListIds": list}})
		kit.Equal(t, "given the list again", readers(), "cat")
		ann.Must(editAudience, kit.Vars{"input": kit.Vars{"id": post, "audienceListIds": audienceList(ann, "Nobody")}})
		kit.Equal(t, "given an empty list", readers(), "")
		ann.Must(editAudience, kit.Vars{"input": kit.Vars{"id": post, "audience": "FRIENDS_EXCEPT", "audienceListIds": list}})
		for range 2 {
			ann.Must(deleteAudienceList, kit.Vars{"id": list})
		}
		kit.Equal(t, "after the list is gone", readers(), "bob dan")
		kit.Equal(t, "its name", w.Traces("Kin"), nil)

		kit.Equal(t, "a retry", postWith(ann, input), post)
		input["idempotencyKey"] = "another"
		kit.Equal(t, "a new post", ann.Fails("NOT_FOUND", createPostWith, kit.Vars{"input": input}).Get("extensions.field").Str, "audienceListIds")
		input["idempotencyKey"], input["audienceListIds"] = "k", nil
		ann.Fails("CONFLICT", createPostWith, kit.Vars{"input": input})
	})
}

func TestAudienceListIsItsOwnersAlone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		list := audienceList(ann, "Family", bob.ID)
		for _, operation := range []string{
			`query($id: ID!) { node(id: $id) { id } }`, updateAudienceList, deleteAudienceList,
			`mutation($id: ID!) { createPost(input: {text: "hi", audience: FRIENDS_EXCEPT, audienceListIds: [$id]}) { id } }`,
		} {
			kit.Equal(t, operation, bob.Do(operation, kit.Vars{"id": list}).Raw, bob.Do(operation, kit.Vars{"id": "audience_1"}).Raw)
		}
		kit.Equal(t, "his lists", bob.Must(ownAudienceLists, nil).Get("viewer.audienceLists").Raw, "[]")
		members := func() string { return ann.Must(ownAudienceLists, nil).Get("viewer.audienceLists.0.members.nodes").Raw }
		bob.Relate("block", ann)
		kit.Equal(t, "while he blocks her", members(), "[]")
		bob.Relate("unblock", ann)
		kit.Equal(t, "afterwards", members(), `[{"handle":"bob"}]`)
	})
}

func TestAudienceListsKeepToTheirLimits(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, users := w.User("ann"), numberedLines(1001, "user_a%d")
		full, other := audienceList(ann, "Full", users[:1000]...), audienceList(ann, "Other", users[1000])
		for _, c := range []struct {
			code, field, operation string
			vars                   kit.Vars
		}{
			{"LIMIT_EXCEEDED", "userIds", createAudienceList, kit.Vars{"name": "x", "ids": users}},
			{"LIMIT_EXCEEDED", "name", createAudienceList, kit.Vars{"name": strings.Repeat("界", 51), "ids": users[0]}},
			{"BAD_USER_INPUT", "userIds", createAudienceList, kit.Vars{"name": "x", "ids": "ann"}},
			{"BAD_USER_INPUT", "name", updateAudienceList, kit.Vars{"id": full, "name": "\u3164"}},
			{"LIMIT_EXCEEDED", "add", updateAudienceList, kit.Vars{"id": full, "add": users[1000]}},
			{"LIMIT_EXCEEDED", "audienceListIds", createPostWith, kit.Vars{"input": kit.Vars{"text": "x", "audience": "FRIENDS_EXCEPT", "audienceListIds": []string{full, other}}}},
			{"BAD_USER_INPUT", "audienceListIds", createPostWith, kit.Vars{"input": kit.Vars{"text": "x", "audience": "PUBLIC", "audienceListIds": other}}},
		} {
			kit.Equal(t, "the field", ann.Fails(c.code, c.operation, c.vars).Get("extensions.field").Str, c.field)
		}
		ann.Must(updateAudienceList, kit.Vars{"id": full, "add": users[1000], "remove": users[0]})

		retried := kit.Vars{"name": "Retried", "ids": users[0], "key": "k"}
		first := ann.Must(createAudienceList, retried).Raw
		var refused atomic.Int32
		atOnce(4, func(worker int) {
			for n := range 25 {
				if ann.Do(createAudienceList, kit.Vars{"name": fmt.Sprint(worker, n), "ids": users[0]}).Code() == "LIMIT_EXCEEDED" {
					refused.Add(1)
				}
			}
		})
		kit.Equal(t, "refused and stored", fmt.Sprint(refused.Load(), ann.Must(ownAudienceLists, nil).Get("viewer.audienceLists.#")), "3 100")
		kit.Equal(t, "a retry at the limit", ann.Must(createAudienceList, retried).Raw, first)
		ann.Must(deleteAudienceList, kit.Vars{"id": other})
		audienceList(ann, "In its place")
	})
}

package test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/kit"
)

// The model test holds who may see and do what in a community. These tests hold what it cannot draw: limits, files,
// archives, webhooks and long lists.

const (
	newCommunity  = `mutation($input: CreateCommunityInput!) { createCommunity(input: $input) { id } }`
	editCommunity = `mutation($input: UpdateCommunityInput!) { updateCommunity(input: $input) { id } }`
	joinCommunity = `mutation($id: ID!) { joinCommunity(id: $id) { viewerRole } }`
)

func readCommunity(u *kit.User, community, selection string) gjson.Result {
	return u.Must(`query($id: ID!) { community(id: $id) `+selection+` }`, kit.Vars{"id": community}).Get("community")
}

func TestOutsidersLoseACommunityThatCloses(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club := ann.Found("OPEN")
		post := ann.PostIn(club, "hello @bob")
		bob.Must(`mutation($id: ID!) { addFavorite(itemType: "post", itemId: $id) { id } }`, kit.Vars{"id": post})
		w.Settle()
		const traces = `query($id: ID!) { community(id: $id) { posts { nodes { text } } members { nodes { handle } } }
			viewer { unreadNotificationCount favorites { nodes { post { text } } } } }`
		kit.Equal(t, "while it is open", bob.On(1).Must(traces, kit.Vars{"id": club}).Raw,
			`{"community":{"posts":{"nodes":[{"text":"hello @bob"}]},"members":{"nodes":[{"handle":"ann"}]}},`+
				`"viewer":{"unreadNotificationCount":1,"favorites":{"nodes":[{"post":{"text":"hello @bob"}}]}}}`)
		changes := bob.On(1).Subscribe(`subscription($id: ID!) { postChanged(id: $id) { text } }`, kit.Vars{"id": post})
		unread := bob.On(1).Subscribe(`subscription { unreadCountsChanged { notifications } }`, nil)
		kit.Equal(t, "the live count", unread.Next().Get("@dig:notifications|0").Int(), 1)

		ann.On(0).Must(editCommunity, kit.Vars{"input": kit.Vars{"id": club, "access": "CLOSED"}})
		kit.Equal(t, "once it is closed", bob.On(1).Must(traces, kit.Vars{"id": club}).Raw,
			`{"community":{"posts":{"nodes":[]},"members":{"nodes":[]}},"viewer":{"unreadNotificationCount":0,"favorites":{"nodes":[{"post":null}]}}}`)
		last, _ := changes.Wait()
		kit.Equal(t, "the post's last event", last.Get("data").Raw, `{"postChanged":null}`)
		kit.Equal(t, "the live count", unread.Next().Get("@dig:notifications|0").Raw, "0")
		refusal := ann.Fails("BAD_USER_INPUT", editCommunity, kit.Vars{"input": kit.Vars{"id": club, "access": "OPEN"}})
		kit.Equal(t, "the field", refusal.Get("extensions.field").Str, "access")
	})
}

func TestBannedModeratorCanDoNothing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, eve, bob := w.User("ann"), w.User("eve"), w.User("bob")
		club := ann.Found("OPEN", eve, bob)
		ann.Manage("setCommunityRole", club, eve, "role: MODERATOR")
		post := bob.PostIn(club, "hello")
		ann.Manage("removeFromCommunity", club, eve, "ban: true")
		for _, mutation := range []string{"unbanFromCommunity", "inviteToCommunity", "approveJoinRequest", "removeFromCommunity"} {
			eve.Fails("FORBIDDEN", kit.Managing(mutation, club, eve, ""), nil)
			eve.Fails("FORBIDDEN", kit.Managing(mutation, club, bob, ""), nil)
		}
		eve.Fails("FORBIDDEN", joinCommunity, kit.Vars{"id": club})
		eve.Fails("FORBIDDEN", kit.PostInCommunity, kit.Vars{"in": club, "text": "back"})
		eve.Fails("NOT_FOUND", `mutation($id: ID!) { deletePost(id: $id) }`, kit.Vars{"id": post})
		bob.Fails("FORBIDDEN", kit.Managing("inviteToCommunity", club, eve, ""), nil)
		eve.With("leaveCommunity", club, "")
		kit.Equal(t, "the banned", ann.List(club, "bannedUsers", "handle", 20), []string{"eve"})
	})
}

func TestSecretCommunityTellsOnlyItsMembers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		pushes := receivePushes(t, w)
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		club := ann.Found("SECRET", bob)
		inTurn(w, func() { ann.Manage("inviteToCommunity", club, cat, "") }, func() { ann.PostIn(club, "for @bob, not for @cat or @dan") })
		cat.Join(club) // A mention notifies only those who could read it at the time.
		kit.Equal(t, "the member", bob.Notifications(), []string{"MENTIONED ann", "COMMUNITY_INVITED ann"})
		kit.Equal(t, "the invited", cat.Notifications(), []string{"COMMUNITY_INVITED ann"})
		kit.Equal(t, "the stranger", dan.Notifications(), nil)
		told := func(kind string, u *kit.User) string { return fmt.Sprintf("[%q,%q,%q]", kind, u.ID, club) }
		want := []string{told("COMMUNITY_INVITED", bob), told("COMMUNITY_INVITED", cat), told("MENTIONED", bob)}
		kit.Equal(t, "webhooks", pushes.all("data.[kind,recipientId,community.id]"), slices.Sorted(slices.Values(want)))
	})
}

func TestRequestToJoinNotifiesAgainAfterADay(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club := ann.Found("CLOSED")
		askAgain := func() int64 {
			ann.Manage("removeFromCommunity", club, bob, "")
			ann.Must(`mutation { markNotificationsRead { id } }`, nil)
			bob.Join(club)
			w.Settle()
			return ann.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int()
		}
		kit.Equal(t, "the first time", askAgain(), 1)
		kit.Equal(t, "on the same day", askAgain(), 0)
		w.Advance(25 * time.Hour)
		kit.Equal(t, "a day later", askAgain(), 1)
	})
}

func TestLimitsOfACommunity(t *testing.T) {
	words := filepath.Join(t.TempDir(), "words")
	kit.Equal(t, "error", os.WriteFile(words, []byte("spam\n"), 0o600), nil)
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		club := ann.Must(newCommunity, kit.Vars{"input": kit.Vars{
			"name": strings.Repeat("👍🏽", 100), "description": strings.Repeat("👨‍👩‍👧‍👦", 2000), "access": "OPEN",
		}}).Get("createCommunity.id").Str
		for _, refused := range []struct{ code, field, value string }{
			{"LIMIT_EXCEEDED", "name", strings.Repeat("x", 101)}, {"LIMIT_EXCEEDED", "description", strings.Repeat("x", 2001)},
			{"BAD_USER_INPUT", "name", "\u2800 "}, {"BAD_USER_INPUT", "name", "two\nlines"},
			{"CONTENT_REJECTED", "name", "Spam"}, {"CONTENT_REJECTED", "description", "all spam"},
		} {
			for document, input := range map[string]kit.Vars{newCommunity: {"name": "Club", "access": "OPEN"}, editCommunity: {"id": club}} {
				input[refused.field] = refused.value
				kit.Equal(t, "the field", ann.Fails(refused.code, document, kit.Vars{"input": input}).Get("extensions.field").Str, refused.field)
			}
		}
		kit.Equal(t, "communities", ann.List(ann.Must(`{ viewer { id } }`, nil).Get("viewer.id").Str, "communities", "id", 20), []string{club})
	}, func(o *app.Options, _ *app.ServeOptions) { o.BlockedWords = words })
}

func TestUserIsInAtMost500Communities(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		open, closed := bob.Found("OPEN"), bob.Found("CLOSED")
		ann.Join(closed)
		(&skew{World: w}).communities(id.User.Parse(ann.ID), 499)
		w.Flush()
		last := ann.Found("OPEN")
		kit.Equal(t, "the limit", ann.Fails("LIMIT_EXCEEDED", joinCommunity, kit.Vars{"id": open}).Get("extensions.limit").Int(), 500)
		ann.Fails("LIMIT_EXCEEDED", newCommunity, kit.Vars{"input": kit.Vars{"name": "More", "access": "OPEN"}})
		bob.Fails("LIMIT_EXCEEDED", kit.Managing("approveJoinRequest", closed, ann, ""), nil)
		ann.Join(last)
		ann.With("leaveCommunity", last, "")
		ann.Join(open)
		w.CheckIsClean()
	})
}

func TestFeedOfManyCommunitiesIsExactBackToTheFirstPost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Follow(bob)
		s, reader, author := &skew{World: w}, id.User.Parse(ann.ID), id.User.Parse(bob.ID)
		clubs := s.communities(reader, 100)
		// One community has a third of the posts, so its cached timeline ends far above the others'.
		var inCommunities, everything []string
		s.communityPosts(author, 600, func(n int) id.ID { return clubs[n*min(n%3, 1)*7%100] })
		for n := range 600 {
			inCommunities = append(inCommunities, fmt.Sprint(599-n))
		}
		everything = slices.Concat(bob.PostMany("PUBLIC", "on a profile ", 20), inCommunities)
		w.Flush()
		w.WarmAndCold(func() {
			kit.Equal(t, "COMMUNITIES", slices.Concat(ann.FeedPages("COMMUNITIES", 37)...), inCommunities)
			kit.Equal(t, "EVERYTHING", slices.Concat(ann.FeedPages("EVERYTHING", 100)...), everything)
			kit.Equal(t, "FOLLOWING", ann.Feed(100), everything[:20])
		})
	}, kit.Window(8))
}

func TestWarmPagesOfCommunitiesTakeNoSQLAndAPostIsWrittenOnce(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, server := w.User("ann").On(0), w.User("bob").On(0), w.User("cat"), w.Servers[0]
		club := ann.Found("CLOSED", bob, cat)
		bob.Follow(ann)
		ann.Post("on a profile")
		w.Settle()
		var inserts []string
		for _, step := range server.Record(func() { ann.PostIn(club, "hello"); w.Settle() }) {
			if words := strings.Fields(step.Text); words[0] == "INSERT" || words[1] == "Push" {
				inserts = append(inserts, words[min(2, len(words)-1)])
			}
		}
		kit.Equal(t, "what a post writes", inserts, []string{"contributions", "posts", "events"})

		for scope, want := range map[string]string{"EVERYTHING": `["hello","on a profile"]`, "FOLLOWING": `["on a profile"]`} {
			read := func() {
				kit.Equal(t, scope, bob.Must(`{ feed(scope: `+scope+`) { nodes { text author { handle } community { name } } } }`, nil).Get("feed.nodes.#.text").Raw, want)
			}
			var steps []kit.Step
			w.Eventually("a page is read twice under one lease", func() bool {
				return server.UnderOneLease(func() { read(); steps = server.Record(read) })
			})
			steps = slices.DeleteFunc(steps, func(step kit.Step) bool { return step.Text == "cache Deliver" })
			kit.Equal(t, scope+" takes", fmt.Sprint(steps), "[{cache Get -1 <nil>} {cache Get -1 <nil>}]")
		}
	})
}

func TestKeyOfACommunityPostIsUniqueAmongAllTheUsersPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		own, other := ann.Found("OPEN"), bob.Found("OPEN", ann)
		in := func(community, key string) kit.Vars {
			return kit.Vars{"input": kit.Vars{"text": "hello", "audience": "COMMUNITY", "communityId": community, "idempotencyKey": key}}
		}
		onProfile := func(key string) kit.Vars { return kit.Vars{"input": kit.Vars{"text": "hello", "idempotencyKey": key}} }
		results := make([]string, 8)
		atOnce(len(results), func(n int) { results[n] = ann.Must(newPost, in(other, "a")).Get("createPost.id").Str })
		kit.Equal(t, "posts", bob.List(other, "posts", "id", 20), slices.Compact(results))
		ann.Fails("CONFLICT", newPost, in(own, "a"))
		ann.Fails("CONFLICT", newPost, onProfile("a"))
		ann.Must(newPost, onProfile("b"))
		ann.Fails("CONFLICT", newPost, in(own, "b"))

		ann.Fails("NOT_FOUND", newPost, in(bob.Found("SECRET"), "c"))
		ann.Must(newPost, in(own, "c"))
	})
}

func TestKeyManagesACommunityForItsOwner(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act", "events")
		owner, bob := key.For(key.Mirror("u1", "ann")), w.User("bob")
		input := kit.Vars{"input": kit.Vars{"name": "Class 4b", "access": "CLOSED", "externalId": "class-4b", "data": kit.Vars{"room": 12}}}
		bob.Fails("FORBIDDEN", newCommunity, input)
		var created []string
		codes := make([]string, 6)
		atOnce(len(codes), func(n int) { codes[n] = owner.Do(newCommunity, input).Code() })
		slices.Sort(codes)
		kit.Equal(t, "racing creations", strings.Join(codes, " "), strings.Repeat(" CONFLICT", 5))

		const lookUp = `{ community(externalId: "class-4b") { id data { room } } }`
		found := owner.Must(lookUp, nil).Get("community")
		kit.Equal(t, "typed data", found.Get("data").Raw, `{"room":12}`)
		kit.Equal(t, "for a user", bob.Must(lookUp, nil).Get("community").Raw, "null")
		key.Fails("FORBIDDEN", lookUp, nil)
		owner.Fails("BAD_USER_INPUT", editCommunity, kit.Vars{"input": kit.Vars{"id": found.Get("id").Str, "custom": kit.Vars{"room": "twelve"}}})

		// Deletion frees the id. Two deleted communities must not collide on having none.
		for range 2 {
			created = append(created, owner.Must(lookUp, nil).Get("community.id").Str)
			owner.With("deleteCommunity", created[len(created)-1], "")
			owner.Must(newCommunity, input)
		}
		w.Settle()
		events, _ := key.Events("")
		var told []string
		for _, event := range events {
			if event.Get("subjectId").Str == created[0] {
				told = append(told, event.Get("[type,actorExternalId,subjectExternalId]").Raw)
			}
		}
		kit.Equal(t, "events", told, []string{
			`["community.created","u1","class-4b"]`, `["membership.created","u1","class-4b"]`,
			`["community.deleted","u1","class-4b"]`, `["membership.deleted","u1","class-4b"]`,
		})
	}, kit.EventLog(time.Hour), kit.AppSchema(t, `type CommunityData { room: Int }`))
}

func TestAuthorWhoLeftCanExportAndDelete(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club, kept := ann.Found("SECRET", bob), bob.Found("OPEN")
		post := bob.PostIn(club, "my own words")
		ann.PostIn(club, "her words")
		ann.Comment(post, "her answer")
		bob.With("leaveCommunity", club, "")

		_, packed := w.Download(bob.Must(`{ viewer { archiveUrl } }`, nil).Get("viewer.archiveUrl").Str)
		files := unzip(t, packed)
		kit.Equal(t, "the post", gjson.Get(files["community_posts.jsonl"], "[id,text,communityId]").Raw, fmt.Sprintf(`[%q,"my own words",%q]`, post, club))
		kit.Equal(t, "communities", gjson.Get(files["communities.jsonl"], "..#.[id,role,access]").Raw, fmt.Sprintf(`[[%q,"OWNER","OPEN"]]`, kept))
		kit.Equal(t, "others' words", strings.Contains(fmt.Sprint(files), "her "), false)

		kit.Equal(t, "by its id", bob.Read(post, "{ id }").Raw, "null")
		bob.With("deletePost", post, "")
		kit.Equal(t, "what members see", ann.List(club, "posts", "text", 20), []string{"her words"})
		bob.Fails("NOT_FOUND", `mutation($id: ID!) { restorePost(id: $id) { id } }`, kit.Vars{"id": post})
	})
}

func TestErasedOwnerIsSucceededAndLeavesNoTrace(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		zelda, bob, cat := w.User("zelda"), w.User("bob"), w.User("cat")
		club, other := zelda.Found("CLOSED", bob, cat), bob.Found("OPEN", zelda)
		zelda.Manage("setCommunityRole", club, cat, "role: MODERATOR")
		alone := zelda.Must(newCommunity, kit.Vars{"input": kit.Vars{"name": "zelda alone", "access": "OPEN"}}).Get("createCommunity.id").Str
		zelda.Must(editCommunity, kit.Vars{"input": kit.Vars{"id": club, "avatarId": zelda.Upload()}})
		picture, _ := w.Fetch(http.MethodGet, readCommunity(bob, club, "{ avatarUrl }").Get("avatarUrl").Str, nil)
		kit.Equal(t, "the avatar's status", picture.StatusCode, http.StatusOK)
		for _, in := range []string{club, other, alone} {
			zelda.PostIn(in, "zelda wrote this")
		}
		zelda.Leave()
		w.WarmAndCold(func() {
			kit.Equal(t, "the community", readCommunity(bob, club, `{ avatarUrl memberCount members { edges { role node { handle } } } }`).Raw,
				`{"avatarUrl":null,"memberCount":2,"members":{"edges":[{"role":"OWNER","node":{"handle":"cat"}},{"role":"MEMBER","node":{"handle":"bob"}}]}}`)
			kit.Equal(t, "the one without other members", readCommunity(bob, alone, "{ id }").Raw, "null")
		})
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "traces", w.Traces("zelda"), nil)
		kit.Equal(t, "files", w.Files(), 0)
		w.CheckIsClean()
	})
}

func TestDeletedCommunityIsErasedWithItsPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club := ann.Must(newCommunity, kit.Vars{"input": kit.Vars{"name": "doomed", "description": "doomed", "access": "OPEN", "avatarId": ann.Upload()}}).Get("createCommunity.id").Str
		bob.Join(club)
		ann.Comment(bob.PostIn(club, "doomed"), "doomed")
		// Both are more than one event handles.
		s, in := &skew{World: w}, id.Community.Parse(club)
		s.join(in, model.Member, s.users("member", 600))
		s.communityPosts(id.User.Parse(bob.ID), 60, func(int) id.ID { return in })

		ann.With("deleteCommunity", club, "")
		ann.With("deleteCommunity", club, "")
		w.Settle()
		kit.Equal(t, "bob's trash", bob.Must(`{ viewer { deletedPosts { nodes { id } } } }`, nil).Get("viewer.deletedPosts.nodes").Raw, "[]")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(31 * 24 * time.Hour)
		w.Upkeep()
		db := w.App().Shards.For(in.Slot())
		for table, exists := range map[string]bool{
			"memberships": kit.Must(db.Membership.Query().Exist(t.Context())), "posts": kit.Must(db.Post.Query().Exist(t.Context())),
			"contributions": kit.Must(db.Contribution.Query().Exist(t.Context())),
		} {
			kit.Equal(t, table+" remain", exists, false)
		}
		kit.Equal(t, "traces", w.Traces("doomed"), nil)
		kit.Equal(t, "files", w.Files(), 0)
	})
}

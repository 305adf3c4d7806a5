package test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

func usersFound(u *kit.User, query string) []string {
	document := fmt.Sprintf(`query($after: String) { searchUsers(query: %q, first: 1, after: $after) { nodes { handle } pageInfo { hasNextPage endCursor } } }`, query)
	return append([]string{}, slices.Concat(u.Pages(document, "searchUsers", "handle")...)...)
}

func TestUsersAreFoundByAnyWordOfTheirName(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		rename := func(u *kit.User, name any) {
			u.Must(`mutation($name: String) { updateProfile(input: {displayName: $name}) { id } }`, kit.Vars{"name": name})
		}
		lee, ann, jose := w.User("lee"), w.User("ann"), w.User("josé")
		rename(ann, "Ann Lee-Müller O’Neil")
		w.Client("").Must(`mutation($password: String!) { register(input: {handle: "ming", displayName: "张小明", password: $password}) { token } }`, kit.Vars{"password": kit.Password})
		importLines(t, w, importer.Users, "handle,display_name", "bruce,Bruce Lee Lee")
		w.Advance(time.Second)
		w.User("leeds")
		expect := func(found map[string][]string) {
			t.Helper()
			for query, handles := range found {
				kit.Equal(t, query, usersFound(lee, query), append([]string{}, handles...))
			}
			w.CheckIsClean()
		}
		expect(map[string][]string{
			"Lee": {"lee", "leeds", "bruce", "ann"}, "@LEE": {"lee", "leeds", "bruce", "ann"}, "le": {"leeds", "bruce", "ann", "lee"},
			"muller": {"ann"}, "neil": {"ann"}, "o'n": {"ann"}, "lee-mü": {"ann"}, "ann lee": {"ann"}, "ee": nil, "jose": {"josé"}, "JOSÉ": {"josé"}, "ánn": {"ann"}, "小明": {"ming"}, "\u0301": nil,
		})
		rename(ann, nil)
		jose.Leave()
		expect(map[string][]string{"muller": nil, "jose": nil, "ann": {"ann"}})
		lee.Relate("block", w.SignIn("leeds"))
		expect(map[string][]string{"leeds": nil})
	})
}

func TestCommunitiesAreFoundByTheirNames(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		for _, input := range []kit.Vars{{"name": "Café Runners", "access": "OPEN"}, {"name": "Night runners", "access": "CLOSED"}, {"name": "Secret runners", "access": "SECRET"}, {"name": "東京ランナー", "access": "OPEN"}} {
			ann.Must(newCommunity, kit.Vars{"input": input})
		}
		found := func(u *kit.User, query string) []string {
			document := fmt.Sprintf(`query($after: String) { searchCommunities(query: %q, first: 1, after: $after) { nodes { name } pageInfo { hasNextPage endCursor } } }`, query)
			return slices.Concat(u.Pages(document, "searchCommunities", "name")...)
		}
		kit.Equal(t, "a member's", found(ann, "RUN"), []string{"Secret runners", "Night runners", "Café Runners"})
		for query, names := range map[string][]string{"run": {"Night runners", "Café Runners"}, "“runners”, cafe": {"Café Runners"}, "ﾗﾝﾅｰ": {"東京ランナー"}, "secret": nil, " ": nil, "%": nil} {
			kit.Equal(t, query, found(bob, query), names)
		}
	})
}

func topicsFound(u *kit.User, field string) []string {
	return kit.Strings(u.Must(`{ found: `+field+` { name } }`, nil).Get("found.#.name"))
}

func TestTopicsAreFoundOnlyThroughPostsThatTheyList(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, shy := w.User("ann"), w.User("bob"), w.User("shy")
		shy.SetPrivacy("isPrivate", true)
		importPosts(t, w, 1, 150, "shy", "PUBLIC", "", "#tea #teabag")
		importPosts(t, w, 2, 150, "ann", "PUBLIC", "", "#teacup")
		ann.Post("#Tea #team #toast")
		ann.PostTo("FRIENDS", "#teaparty")
		ann.PostIn(ann.Found("OPEN"), "#teaclub")
		deleted := ann.Post("#teapot")
		kit.Equal(t, "at first", topicsFound(bob, `searchTopics(query: "#ＴＥＡ")`), []string{"tea", "teacup", "team", "teapot"})
		kit.Equal(t, "the first two", topicsFound(bob, `searchTopics(query: "t", first: 2)`), []string{"tea", "teacup"})
		ann.With("deletePost", deleted, "")
		kit.Equal(t, "after a deletion", topicsFound(shy, `searchTopics(query: "tea")`), []string{"tea", "teacup", "team"})
		ann.Relate("block", bob)
		for _, query := range []string{"tea", "", "#", "t %"} {
			kit.Equal(t, "across a block", bob.Must(`query($query: String!) { searchTopics(query: $query) { name } }`, kit.Vars{"query": query}).Raw, `{"searchTopics":[]}`)
		}
	})
}

func TestTopicsTrendByTheirAuthorsAgainstTheWeekBefore(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		var users []*kit.User
		for n := range 6 {
			users = append(users, w.User(fmt.Sprint("user", n)))
		}
		reader, shy := w.User("reader"), w.User("shy")
		shy.SetPrivacy("isPrivate", true)
		use := func(topic string, by ...*kit.User) (last string) {
			for _, u := range by {
				last = u.Post("#" + topic)
			}
			return last
		}
		use("surge", users...)
		w.Advance(7 * 24 * time.Hour)
		use("always", users...)
		use("yesterday", users...)
		w.Advance(25 * time.Hour)
		use("always", users[:5]...)
		use("surge", users[:4]...)
		third := use("small", users[3:]...)
		use("spam", users[0], users[0], users[0], users[1], shy)
		users[2].PostTo("FOLLOWERS", "#spam")
		kit.Equal(t, "the trends", topicsFound(reader, "trendingTopics"), []string{"surge", "small", "always"})
		kit.Equal(t, "the first", topicsFound(reader, "trendingTopics(first: 1)"), []string{"surge"})

		users[5].Must(changePost, kit.Vars{"input": kit.Vars{"id": third, "audience": "FRIENDS"}})
		kit.Equal(t, "once a post is narrowed", topicsFound(reader, "trendingTopics"), []string{"surge", "always"})
		users[0].Relate("block", reader)
		users[1].SetPrivacy("isPrivate", true)
		kit.Equal(t, "once two authors are hidden", topicsFound(reader, "trendingTopics"), []string{"always"})
		w.Advance(25 * time.Hour)
		kit.Equal(t, "a day later", reader.Must(`{ trendingTopics { name } }`, nil).Raw, `{"trendingTopics":[]}`)
	})
}

func TestRequestsThatWaitForAFailedRankingShareItsFailure(t *testing.T) {
	t.Parallel()
	const requests = 20
	w := kit.NewWorld(t, kit.Embedded)
	for _, name := range []string{"ann", "bob", "cat"} {
		w.User(name).Post("#rain")
	}
	reader, server := w.User("reader").On(0), w.Servers[0]
	w.Settle()
	rename := func(from, to string) {
		kit.Must(w.App().Shards.All()[0].Exec(t.Context(), entsql.Expr("ALTER TABLE "+from+" RENAME TO "+to)))
	}
	server.ExpectErrors()
	rename("tags", "missing_tags")

	var rankings atomic.Int32
	server.Watch(func(step kit.Step) {
		if strings.HasPrefix(step.Text, "SELECT tags.topic_key, MAX") {
			rankings.Add(1)
			time.Sleep(100 * time.Millisecond) // A slow failure, so that other requests queue up behind it.
		}
	})
	codes := make([]string, requests)
	atOnce(requests, func(n int) {
		codes[n] = reader.Do(`{ trendingTopics { name } }`, nil).Code()
	})
	kit.Equal(t, "the errors", slices.Compact(codes), []string{"INTERNAL"})
	kit.Equal(t, "fewer rankings than requests", rankings.Load() < requests, true)

	rename("missing_tags", "tags")
	kit.Equal(t, "the next request", topicsFound(reader, "trendingTopics"), []string{"rain"})
}

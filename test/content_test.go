package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

func topicTexts(u *kit.User, name string) []string {
	return slices.Concat(u.Pages(fmt.Sprintf(`query($after: String) { topic(name: %q) {
		posts(first: 2, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } } }`, name), "topic.posts", "text")...)
}

func TestTextHoldsWholeTopicsAndNoFalseMention(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		w.User("example")
		post := ann.Post("#हिन्दी 今天#天气#不错 a@example.com 😀 ＠ANN")
		kit.Equal(t, "the post", ann.Read(post, `{ topics { name } mentions { handle } entities { kind start end } }`).Raw,
			`{"topics":[{"name":"हिन्दी"},{"name":"天气"}],"mentions":[{"handle":"ann"}],"entities":[`+
				`{"kind":"HASHTAG","start":0,"end":7},{"kind":"HASHTAG","start":10,"end":14},{"kind":"MENTION","start":34,"end":38}]}`)
		topic := ann.Must(`{ topic(name: "#ＧＯ") { id name } }`, nil).Get("topic")
		kit.Equal(t, "by its id", ann.Must(`query($id: ID!) { node(id: $id) { id ... on Topic { name } } }`, kit.Vars{"id": topic.Get("id").Str}).Get("node").Raw, topic.Raw)
		kit.Equal(t, "its name", topic.Get("name").Str, "go")
		ann.Fails("BAD_USER_INPUT", `{ topic(name: "two words") { id } }`, nil)

		crowded := postWith(ann, kit.Vars{"text": strings.Join(numberedLines(40, "#t%d"), " "), "topics": []string{"first", "T2"}})
		kit.Equal(t, "topics and entities", ann.Read(crowded, `{ topics { name } entities { kind } }`).Get("[topics.#,entities.#]").Raw, "[30,29]")
		ann.Fails("LIMIT_EXCEEDED", createPostWith, kit.Vars{"input": kit.Vars{"text": "x", "topics": numberedLines(31, "t%d")}})
		strangers := strings.Join(numberedLines(49, "@nobody%d"), " ")
		kit.Equal(t, "the 50th and 51st names", ann.Read(ann.Post(strangers+" @example @ann"), `{ mentions { handle } }`).Raw, `{"mentions":[{"handle":"example"}]}`)
	})
}

func TestHiddenPostLeavesNoTraceInTopicsOrMentions(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		const ask = `query($id: ID!) { post(id: $id) { mentions { id } topics { id } likers { nodes { id } } repostCount } topic(name: "surprise") { id name posts { nodes { id } } } }`
		before := cat.Do(ask, kit.Vars{"id": "post_1"}).Raw
		hidden := ann.PostTo("FOLLOWERS", "@bob #Surprise")
		kit.Equal(t, "to a stranger", cat.Do(ask, kit.Vars{"id": hidden}).Raw, before)
		bob.Follow(ann)
		kit.Equal(t, "bob, who saw it only later", bob.Notifications(), nil)

		ann.Post("#surprise for all")
		kit.Equal(t, "the topic", topicTexts(bob, "surprise"), []string{"#surprise for all"})
		ann.Relate("block", bob)
		w.WarmAndCold(func() { kit.Equal(t, "after a block", topicTexts(bob, "surprise"), nil) })
	})
}

func TestRetriesAtOnceMakeOneMentionAndOneRepost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		original := bob.Post("original")
		var posts, reposts [10]string
		atOnce(len(posts), func(n int) {
			posts[n] = postWith(ann, kit.Vars{"text": "hi @bob", "idempotencyKey": "k"})
			reposts[n] = postWith(ann, kit.Vars{"originalId": original})
		})
		kit.Equal(t, "made", []int{len(slices.Compact(posts[:])), len(slices.Compact(reposts[:])), len(ann.Feed(20))}, []int{1, 1, 2})
		kit.Equal(t, "bob is told", slices.Sorted(slices.Values(bob.Notifications())), []string{"MENTIONED ann", "POST_REPOSTED ann"})
		kit.Equal(t, "count", bob.Read(original, "{ repostCount }").Raw, `{"repostCount":1}`)
		w.CheckIsClean()
	})
}

func TestRepostsFollowTheirOriginalIntoTheTrashAndBack(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		original := ann.Post("original")
		bob.PostMany("PUBLIC", "own", 3)
		postWith(bob, kit.Vars{"originalId": original})
		postWith(bob, kit.Vars{"originalId": original, "text": "quote"})
		cat.Follow(bob)
		originals := func() string {
			return cat.Must(`{ feed { nodes { original { text } } } }`, nil).Get("feed.nodes.[#,0.original,1.original]").Raw
		}
		const whole = `[5,{"text":"original"},{"text":"original"}]`
		kit.Equal(t, "at first", originals(), whole)
		ann.With("deletePost", original, "")
		w.WarmAndCold(func() { kit.Equal(t, "once deleted", originals(), `[4,null,null]`) })
		ann.With("restorePost", original, "{ id }")
		kit.Equal(t, "once restored", originals(), whole)
	})
}

func TestOnlyPublicRepostsCountOrNotifyAStranger(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		original := ann.Post("original")
		postWith(bob, kit.Vars{"originalId": original, "audience": "FRIENDS"})
		postWith(bob, kit.Vars{"originalId": original, "audience": "ONLY_ME", "text": "quote"})
		postWith(cat, kit.Vars{"originalId": original})
		kit.Equal(t, "ann is told", ann.Notifications(), []string{"POST_REPOSTED cat"})
		kit.Equal(t, "count", ann.Read(original, "{ repostCount }").Raw, `{"repostCount":1}`)
		cat.Leave()
		w.CheckIsClean()
		kit.Equal(t, "once cat is erased", ann.Read(original, "{ repostCount }").Raw, `{"repostCount":0}`)
	})
}

func TestAnonymousReaderSeesPublicContentOnlyWhereTheOperatorAllows(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, stranger := w.User("ann"), w.Client("")
		open, closed := ann.Post("#open"), ann.PostTo("FOLLOWERS", "#open but not for all")
		for _, query := range []string{`{ post(id: "` + open + `") { id } }`, `{ topic(name: "open") { id } }`, `{ user(handle: "ann") { id } }`, `{ node(id: "` + open + `") { id } }`} {
			stranger.Fails("UNAUTHENTICATED", query, nil)
		}
		w.Servers[0].Restart(func(o *app.Options, _ *app.ServeOptions) { o.AnonymousRead = true })
		stranger = stranger.On(0)
		kit.Equal(t, "posts", []string{stranger.Read(open, "{ text viewerHasLiked }").Raw, stranger.Read(closed, "{ id }").Raw}, []string{`{"text":"#open","viewerHasLiked":false}`, "null"})
		kit.Equal(t, "topic", topicTexts(stranger, "open"), []string{"#open"})
		for _, query := range []string{`{ feed { nodes { id } } }`, `{ user(phone: "+12025550143") { id } }`, `{ searchUsers(query: "a") { nodes { id } } }`,
			`mutation { likePost(id: "` + open + `") { id } }`, `mutation { likePost(id: "` + closed + `") { id } }`} {
			stranger.Fails("UNAUTHENTICATED", query, nil)
		}
		w.Client("wrong").On(0).Fails("UNAUTHENTICATED", `{ topic(name: "open") { id } }`, nil)
	})
}

const addFavorite = `mutation($type: String! = "post", $id: ID!, $details: String) { addFavorite(itemType: $type, itemId: $id, details: $details) { id } }`

func TestFavoritesPageInTheOrderOfSavingAndNeedNoSQLWhenWarm(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		posts := map[int]string{}
		for n := 1; n <= 6; n++ {
			posts[n] = ann.Post(fmt.Sprint("p", n))
		}
		for _, n := range []int{2, 3, 4, 5, 1, 6} {
			bob.Must(addFavorite, kit.Vars{"id": posts[n]})
		}
		const page = `query($after: String) { viewer { favorites(first: 2, after: $after) { nodes { post { text } } pageInfo { hasNextPage endCursor } } } }`
		w.WarmAndCold(func() {
			kit.Equal(t, "pages", bob.Pages(page, "viewer.favorites", "post.text"), [][]string{{"p6", "p1"}, {"p5", "p4"}, {"p3", "p2"}})
		})
		// With this window only four favorites are cached in full. The others are answered from the
		// cached set of keys.
		steps := warmSteps(t, w, func() {
			bob.On(0).Must(page, nil)
			kit.Equal(t, "saved", bob.On(0).Must(`query($ids: [ID!]!) { viewer { hasFavorited(itemType: "post", itemIds: $ids) } }`,
				kit.Vars{"ids": []string{posts[2], "post_1", posts[6]}}).Get("viewer.hasFavorited").Raw, "[true,false,true]")
		})
		kit.Equal(t, "steps beside reads of the cache", len(steps)-count(steps, "cache Get"), 0)

		for field, vars := range map[string]kit.Vars{
			"itemType": {"type": strings.Repeat("t", 33), "id": "1"}, "itemId": {"type": "t", "id": strings.Repeat("i", 65)},
			"details": {"type": "t", "id": "1", "details": strings.Repeat("d", 4097)},
		} {
			kit.Equal(t, "blamed", bob.Fails("LIMIT_EXCEEDED", addFavorite, vars).Get("extensions.field").Str, field)
		}
		bob.Fails("LIMIT_EXCEEDED", `query($ids: [ID!]!) { viewer { hasFavorited(itemType: "t", itemIds: $ids) } }`, kit.Vars{"ids": numberedLines(101, "%d")})
	}, kit.Window(2))
}

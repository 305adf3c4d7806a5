package test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/test/kit"
)

// reactionsOn returns what a user sees of a post's likes, such as "3: 🔥 2, ❤️ 1; mine 🔥".
func reactionsOn(u *kit.User, post string) string {
	seen := u.Read(post, `{ likeCount viewerReaction reactions { emoji count } }`)
	var each []string
	for _, r := range seen.Get("reactions").Array() {
		each = append(each, r.Get("emoji").Str+" "+r.Get("count").Raw)
	}
	return fmt.Sprintf("%d: %s; mine %s", seen.Get("likeCount").Int(), strings.Join(each, ", "), seen.Get("viewerReaction").Str)
}

func TestAReactionIsALikeWithAnEmoji(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		post := ann.Post("hello")
		kit.Equal(t, "before any like", reactionsOn(bob, post), "0: ; mine ")
		inTurn(w, func() { bob.React(post, "\u2764") }, func() { cat.React(post, "\u2764\ufe0f") })
		dan.Like(post)
		kit.Equal(t, "three spellings of a heart", reactionsOn(bob, post), "3: ❤️ 3; mine ❤️")

		bob.React(post, "🔥")
		cat.React(post, "🔥\ufe0f")
		kit.Equal(t, "a like without an emoji keeps it", bob.With("likePost", post, "{ viewerReaction }").Get("viewerReaction").Str, "🔥")
		w.WarmAndCold(func() {
			kit.Equal(t, "replaced", reactionsOn(bob, post), "3: 🔥 2, ❤️ 1; mine 🔥")
			likers := ann.Read(post, `{ fire: likers(emoji: "🔥") { nodes { handle } } heart: likers(emoji: "❤") { nodes { handle } } tea: likers(emoji: "🍵") { nodes { handle } } }`)
			kit.Equal(t, "likers", likers.Get(`[fire.nodes.#.handle,heart.nodes.#.handle,tea.nodes.#.handle]`).Raw, `[["cat","bob"],["dan"],[]]`)
		})
		kit.Equal(t, "replacing notifies nobody", ann.Notifications(), []string{"POST_LIKED dan", "POST_LIKED cat", "POST_LIKED bob"})

		for _, wrong := range []string{"", "fire", "🔥🔥", "🏽", "' OR ''='"} {
			kit.Equal(t, "the field", bob.Fails("BAD_USER_INPUT", kit.React, kit.Vars{"id": post, "emoji": wrong}).Get("extensions.field").Str, "emoji")
			bob.Fails("BAD_USER_INPUT", `query($id: ID, $emoji: String) { post(id: $id) { likers(emoji: $emoji) { nodes { id } } } }`, kit.Vars{"id": post, "emoji": wrong})
		}
		bob.With("unlikePost", post, "{ id }")
		cat.Leave()
		w.Settle()
		kit.Equal(t, "taken back and erased", reactionsOn(bob, post), "1: ❤️ 1; mine ")
		bob.Like(post)
		kit.Equal(t, "a new like starts as a heart", reactionsOn(bob, post), "2: ❤️ 2; mine ❤️")
		w.CheckIsClean()
	})
}

func TestOnlyTheTwentyMostGivenReactionsAreListed(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := ann.Post("a zoo")
		for n := range 22 {
			w.User(fmt.Sprint("fan", n)).React(post, string('🐀'+rune(n)))
		}
		ann.React(post, "🐕")
		seen := ann.Read(post, `{ likeCount reactions { emoji count } }`)
		kit.Equal(t, "likes and emoji", seen.Get(`[likeCount,reactions.#,reactions.0,reactions.19.emoji]`).Raw, `[23,20,{"emoji":"🐕","count":2},"🐒"]`)
	})
}

func TestReactionsFollowTheViewerAmongMutualFriendsLiveToo(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		ann.Befriend(bob, cat, dan)
		bob.Befriend(cat)
		post := ann.Must(kit.CreatePost, kit.Vars{"input": kit.Vars{"text": "hi", "interactionVisibility": "MUTUAL_FRIENDS"}}).Get("createPost.id").Str
		cat.React(post, "🔥")
		dan.React(post, "🍵")
		live := bob.Subscribe(`subscription($id: ID!) { postChanged(id: $id) { reactions { emoji } } }`, kit.Vars{"id": post})
		dan.React(post, "🐙")
		w.Settle()
		cat.React(post, "🎉")
		kit.Equal(t, "bob's first event", live.Next().Get("reactions.#.emoji").Raw, `["🎉"]`)
		kit.Equal(t, "bob's list of the hidden emoji", bob.Read(post, `{ likers(emoji: "🐙") { nodes { id } } }`).Get("likers.nodes").Raw, "[]")
		kit.Equal(t, "for the author", reactionsOn(ann, post), "2: 🎉 1, 🐙 1; mine ")
		ann.Relate("block", dan)
		kit.Equal(t, "after a block", reactionsOn(ann, post), "1: 🎉 1; mine ")
	})
}

func TestTalliesAndVotesEqualTheirRowsAfterARace(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := ann.Ask(kit.Vars{"options": []string{"a", "b", "c"}, "multiple": true})
		voters := make([]*kit.User, kit.Fewer(200))
		for n := range voters {
			voters[n] = w.User(fmt.Sprint("voter", n))
		}
		emoji := []string{"🔥", "🍵", "❤️"}
		var racers sync.WaitGroup
		for n, u := range voters {
			racers.Go(func() {
				// Each user races with themselves too, and then has the last word.
				var rivals sync.WaitGroup
				rivals.Go(func() { u.Vote(post, 0, 1) })
				rivals.Go(func() { u.Vote(post) })
				rivals.Go(func() { u.React(post, "🐙") })
				rivals.Go(func() { u.Like(post) })
				rivals.Go(func() { u.With("unlikePost", post, "{ id }") })
				rivals.Wait()
				u.Vote(post, n%2, 2)
				u.React(post, emoji[n%3])
			})
		}
		racers.Wait()
		all := len(voters)
		w.WarmAndCold(func() {
			seen := ann.Read(post, `{ likeCount reactions { emoji count } poll { voterCount options { voteCount } } }`)
			kit.Equal(t, "votes", seen.Get(`[poll.voterCount,poll.options.#.voteCount]`).Raw, fmt.Sprintf("[%d,[%d,%d,%[1]d]]", all, (all+1)/2, all/2))
			kit.Equal(t, "likes and emoji", seen.Get(`[likeCount,reactions.#]`).Raw, fmt.Sprintf("[%d,3]", all))
			for n, given := range emoji {
				kit.Equal(t, given, int(seen.Get(`reactions.#(emoji=="`+given+`").count`).Int()), (all+2-n)/3)
			}
		})
		w.CheckIsClean()
	})
}

func TestAWarmPageWithReactionsPollsAndThreadsTakesNoSQL(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		for range 3 {
			post := ann.Ask(kit.Vars{"options": []string{"a", "b"}})
			ann.React(post, "🔥")
			ann.Vote(post, 1)
			bob.Comment(post, "reply", bob.Comment(post, "first"))
		}
		w.Settle()
		read := func() {
			page := ann.On(0).Must(`{ feed { nodes { isPinned viewerReaction reactions { count } poll { options { voteCount viewerHasVoted } }
				comments(topLevel: true, first: 2) { nodes { replyCount replies(first: 2) { nodes { text } } } } } } }`, nil).Get("feed.nodes.2")
			kit.Equal(t, "the oldest post", page.Get(`[viewerReaction,poll.options.1.viewerHasVoted,comments.nodes]`).Raw,
				`["🔥",true,[{"replyCount":1,"replies":{"nodes":[{"text":"reply"}]}}]]`)
		}
		var statements map[string]int
		w.Eventually("two reads share a lease", func() bool {
			return w.Servers[0].UnderOneLease(func() {
				read()
				statements = mostPerShard(w.Servers[0].Record(read))
			})
		})
		kit.Equal(t, "statements", statements, nil)
	})
}

package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/kit"
)

func sizes(pages [][]string) (lengths []int) {
	for _, page := range pages {
		lengths = append(lengths, len(page))
	}
	return lengths
}

func TestFeedPagesBackToTheFirstPost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		bob.Feed(20)
		all := ann.PostMany("PUBLIC", "p", 1050)
		w.WarmAndCold(func() {
			pages := bob.FeedPages("FOLLOWING", 100)
			kit.Equal(t, "page sizes", sizes(pages), append(slices.Repeat([]int{100}, 10), 50))
			kit.Equal(t, "feed", slices.Concat(pages...), all)
			kit.Equal(t, "feed, backwards", bob.FeedBackwards(100), all)
			kit.Equal(t, "profile", bob.List(ann.ID, "posts", "text", 100), all)
		})
	})
}

func TestPagesAreRefilledPastHiddenPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		older := ann.PostMany("PUBLIC", "old", 5)
		ann.PostMany("ONLY_ME", "secret", 60)
		all := append(ann.PostMany("PUBLIC", "new", 5), older...)
		w.WarmAndCold(func() { kit.Equal(t, "pages", bob.FeedPages("FOLLOWING", 8), [][]string{all[:8], all[8:]}) })
	})
}

func TestPageIsShortOnlyAfterTwoThousandHiddenPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		older := ann.PostMany("PUBLIC", "old", 5)
		ann.PostMany("ONLY_ME", "secret", 2100)
		newer := ann.PostMany("PUBLIC", "new", 5)
		w.WarmAndCold(func() {
			kit.Equal(t, "pages", bob.FeedPages("FOLLOWING", 8), [][]string{newer, older})
			kit.Equal(t, "backwards", bob.FeedBackwards(8), slices.Concat(newer, older))
		})

		ann.Relate("hidePostsFrom", bob)
		kit.Equal(t, "a feed that is hidden leaves no trace", bob.FeedPages("FOLLOWING", 8), [][]string{{}})
		profile := bob.Must(`{ user(handle: "ann") { posts { nodes { id } pageInfo { hasNextPage endCursor } } } }`, nil).Get("user.posts")
		kit.Equal(t, "nor does the profile", profile.Raw, `{"nodes":[],"pageInfo":{"hasNextPage":false,"endCursor":null}}`)
	})
}

func TestFollowAndUnfollowShowAtOnceOnAnotherServer(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		posts := ann.PostMany("PUBLIC", "p", 3)
		kit.Equal(t, "before", bob.On(0).Feed(20), nil)
		bob.On(1).Follow(ann)
		kit.Equal(t, "following", bob.On(0).Feed(20), posts)
		bob.On(1).Relate("unfollow", ann)
		kit.Equal(t, "after", bob.On(0).Feed(20), nil)
	})
}

func TestOwnPostIsInTheFeedBeforeItsFanOut(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.On(1).Feed(20)
		fanOut := w.Servers[0].Hold(`follower_at AS pos`)
		ann.On(0).Post("mine")
		fanOut.Reached()
		kit.Equal(t, "feed", ann.On(1).Feed(20), []string{"mine"})
	})
}

func TestFriendsScopeAndMutes(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		bob.Befriend(ann, dan)
		bob.Follow(cat)
		bob.Relate("mute", dan)
		for _, author := range []*kit.User{ann, bob, cat, dan} {
			author.Post(author.Handle)
		}
		w.WarmAndCold(func() {
			kit.Equal(t, "following", bob.Feed(2), []string{"cat", "bob", "ann"})
			kit.Equal(t, "friends", bob.FeedPages("FRIENDS", 1), [][]string{{"bob"}, {"ann"}})
			kit.Equal(t, "a muted user's profile", bob.List(dan.ID, "posts", "text", 20), []string{"dan"})
		})
	}, kit.Window(2))
}

func TestCursorsOutliveTheirPostAndTheServers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.PostMany("PUBLIC", "p", 5)
		edges := ann.Must(`{ feed { edges { cursor node { id } } } }`, nil).Get("feed.edges").Array()
		ann.With("deletePost", edges[1].Get("node.id").String(), "")
		w.Servers[0].Restart()
		w.Servers[1].Restart()

		cursors := kit.Vars{"a": edges[1].Get("cursor").String(), "b": edges[4].Get("cursor").String()}
		got := ann.Must(`query($a: String, $b: String) {
			older: feed(after: $a) { nodes { text } }
			newer: feed(before: $a) { nodes { text } }
			between: feed(after: $a, before: $b) { nodes { text } }
			none: feed(first: 0) { nodes { text } pageInfo { hasNextPage } } }`, cursors)
		kit.Equal(t, "pages", got.Raw, `{"older":{"nodes":[{"text":"p3"},{"text":"p2"},{"text":"p1"}]},"newer":{"nodes":[{"text":"p5"}]},`+
			`"between":{"nodes":[{"text":"p3"},{"text":"p2"}]},"none":{"nodes":[],"pageInfo":{"hasNextPage":true}}}`)
	})
}

// Most authors have no post, and the posts are spread over years. So the sample of authors that the
// scan reads first holds few posts, and their dates are far apart.
func TestFeedOfManyAuthorsWithALongThinHistory(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const authors = 600
		importLines(t, w, "follows", numberedLines(authors, "reader author%d")...)
		rows, want := []string{postsHeader}, []string{}
		for n := range 120 {
			date := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC).Add(-time.Duration(n*n*n) * 3 * time.Minute)
			rows = append(rows, fmt.Sprintf("%d,author%d,post %[1]d,%[3]s,PUBLIC", n, 1+n*7%authors, date.Format(time.RFC3339)))
			want = append(want, fmt.Sprint("post ", n))
		}
		importLines(t, w, "posts", rows...)
		reader := w.SignIn("reader")
		for _, size := range []int{3, 100} {
			kit.Equal(t, "forwards", reader.Feed(size), want)
			kit.Equal(t, "backwards", reader.FeedBackwards(size), want)
		}
	}, kit.Window(4))
}

// A few authors write nearly all the posts. The sample of authors that the scan reads first is
// likely to miss them.
func TestFeedOfManyQuietAuthorsAndAFewProlificOnes(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		s, reader := &skew{World: w}, w.User("reader")
		authors, random := s.users("author", 1200), rand.New(rand.NewPCG(1, 2))
		s.relate(id.User.Parse(reader.ID), model.Following, authors)
		const count = 4000
		s.posts("PUBLIC", count, func(n int) id.ID {
			if n < 300 || random.IntN(50) == 0 {
				return authors[random.IntN(len(authors))]
			}
			return authors[n/2000]
		})
		w.Flush()
		want := make([]string, count)
		for n := range want {
			want[n] = fmt.Sprint(count - 1 - n)
		}
		kit.Equal(t, "forwards", reader.Feed(100), want)
		kit.Equal(t, "backwards", reader.FeedBackwards(100), want)
	})
}

package test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

// crowd makes a reader who follows 30 authors, whose 120 posts have likes and
// comments by others, on every shard.
func crowd(w *kit.World) *kit.User {
	reader := w.User("reader")
	authors := make([]*kit.User, 30)
	for n := range authors {
		authors[n] = w.User(fmt.Sprint("author", n))
		reader.Befriend(authors[n])
	}
	for n := range 120 {
		post := authors[n%30].Post("hello")
		authors[(n+1)%30].Like(post)
		reader.Like(post)
		comment := authors[(n+2)%30].Comment(post, "first")
		reader.Comment(post, "second", comment)
	}
	w.Settle()
	return reader.On(0)
}

var firstTable = regexp.MustCompile(`FROM (\w+)`)

// mostPerShard returns, for each table, the highest number of reads on any one shard.
func mostPerShard(steps []kit.Step) map[string]int {
	counts, most := map[kit.Step]int{}, map[string]int{}
	for _, step := range steps {
		if table := firstTable.FindStringSubmatch(step.Text); table != nil {
			key := kit.Step{Text: table[1], Shard: step.Shard}
			counts[key]++
			most[table[1]] = max(most[table[1]], counts[key])
		}
	}
	return most
}

const feedPage = `query($size: Int) { feed(first: $size) { edges { cursor node { id text likeCount commentCount viewerHasLiked author { handle } %s } } } }`

func TestPageOfAnySizeCostsOneStatementPerShardAndKind(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		reader := crowd(w)
		// Without the cache, every row has to come from the shards.
		w.Servers[0].CutOff()
		for _, c := range []struct {
			extra string
			want  map[string]int
		}{
			// users is read for the viewer and for the authors, relations for the circle, and posts
			// for the ids of a few authors, for those of the others, and for the rows.
			{"", map[string]int{"logins": 1, "users": 2, "relations": 1, "posts": 3, "likes": 1}},
			{"likers(first: 5) { nodes { handle } }", map[string]int{"logins": 1, "users": 3, "relations": 1, "posts": 3, "likes": 2}},
			{"comments(first: 3) { nodes { author { handle } post { id } } }", map[string]int{"logins": 1, "users": 3, "relations": 1, "posts": 3, "likes": 1, "comments": 2}},
			{"comments(first: 3) { nodes { replyTo { text } } }", map[string]int{"logins": 1, "users": 4, "relations": 1, "posts": 3, "likes": 1, "comments": 3}},
			{"author { followerCount followingCount relationship { friends } }", map[string]int{"logins": 1, "users": 3, "relations": 1, "posts": 3, "likes": 1}},
			{"author { friends(first: 2) { nodes { handle } } }", map[string]int{"logins": 1, "users": 3, "relations": 2, "posts": 3, "likes": 1}},
		} {
			for _, size := range []int{5, 100} {
				steps := w.Servers[0].Record(func() {
					kit.Equal(t, "page size", reader.Must(fmt.Sprintf(feedPage, c.extra), kit.Vars{"size": size}).Get("feed.edges.#").Int(), int64(size))
				})
				got := mostPerShard(steps)
				kit.Equal(t, "tables read", len(got), len(c.want))
				for table, most := range got {
					if most > c.want[table] {
						t.Errorf("a page of %d with %q read %s %d times on one shard, want at most %d", size, c.extra, table, most, c.want[table])
					}
				}
				for _, step := range steps {
					if step.Shard >= 0 && !strings.Contains(step.Text, "slot IN") && !strings.Contains(step.Text, "slot =") {
						t.Errorf("a keyed statement names no slot: %.300s", step.Text)
					}
				}
			}
		}
	})
}

func TestWarmPageIsTwoRoundTripsAndNoSQL(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		reader := crowd(w)
		w.User("fan").Follow(w.SignIn("author0"))
		w.SignIn("author0").Post("by a pulled author")
		w.Settle()
		for extra, trips := range map[string]int{"": 2, "likers(first: 5) { nodes { handle } } comments(first: 3) { nodes { text author { handle } } }": 5} {
			for _, size := range []int{20, 100} {
				steps := warmSteps(t, w, func() { reader.Must(fmt.Sprintf(feedPage, extra), kit.Vars{"size": size}) })
				if count(steps, "cache Get") != len(steps) || len(steps) > trips {
					t.Errorf("a page of %d with %q took %.500v, want at most %d reads of the cache", size, extra, steps, trips)
				}
			}
		}
	}, kit.Threshold(2), rates(100_000, 100_000, 1000))
}

// warmSteps calls read twice, and returns the steps of the second call. A server that is short of
// CPU can lose its lease on the cache, and then correctly reads from SQL. So warmSteps retries
// until both calls fit in one lease.
func warmSteps(t *testing.T, w *kit.World, read func()) (steps []kit.Step) {
	t.Helper()
	w.Eventually("two readings fit in one lease", func() bool {
		return w.Servers[0].UnderOneLease(func() {
			read()
			steps = w.Servers[0].Record(read)
		})
	})
	return steps
}

func TestAbsenceIsCached(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann").On(0)
		steps := warmSteps(t, w, func() { kit.Equal(t, "absent", ann.Read("post_zzzzzzzzzz", "{ id }").Raw, "null") })
		kit.Equal(t, "steps", steps, []kit.Step{{Text: "cache Get", Shard: -1}})
	})
}

func TestMutationFieldsSeeEachOthersWrites(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		got := bob.Must(`mutation($ann: ID!, $post: ID!) {
			a: follow(userId: $ann) { followerCount } b: unfollow(userId: $ann) { followerCount }
			c: likePost(id: $post) { likeCount likers { nodes { handle } } } d: unlikePost(id: $post) { likeCount likers { nodes { handle } } } }`,
			kit.Vars{"ann": ann.ID, "post": ann.Post("hello")})
		kit.Equal(t, "results", got.Raw, `{"a":{"followerCount":1},"b":{"followerCount":0},`+
			`"c":{"likeCount":1,"likers":{"nodes":[{"handle":"bob"}]}},"d":{"likeCount":0,"likers":{"nodes":[]}}}`)
	})
}

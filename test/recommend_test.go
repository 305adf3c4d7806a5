package test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

// recommended returns a page's texts, and the variables of the next page or nil.
func recommended(u *kit.User, size int, vars kit.Vars) (texts []string, next kit.Vars) {
	page := u.Must(fmt.Sprintf(`query($after: String) { recommendedFeed(first: %d, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } }`, size), vars).Get("recommendedFeed")
	if page.Get("pageInfo.hasNextPage").Bool() {
		next = kit.Vars{"after": page.Get("pageInfo.endCursor").Str}
	}
	return kit.Strings(page.Get("nodes.#.text")), next
}

func TestRecommendationsFavourLikesAndFriendsOfFriendsAndLeaveOutTheRest(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, friend, near, far, muted, private := w.User("ann"), w.User("friend"), w.User("near"), w.User("far"), w.User("muted"), w.User("private")
		friend.Befriend(ann, near)
		ann.Relate("mute", muted)
		private.SetPrivacy("isPrivate", true)
		far.Post("old")
		w.Advance(48 * time.Hour)
		near.Post("by a friend's friend")
		friend.Like(far.Post("liked"))
		far.Post("new")
		far.PostTo("FOLLOWERS", "not public")
		for _, u := range []*kit.User{ann, friend, muted, private} {
			u.Post("never")
		}
		first, next := recommended(ann, 2, nil)
		kit.Equal(t, "the first page", first, []string{"by a friend's friend", "liked"})
		for range 2 {
			second, end := recommended(ann, 2, next)
			kit.Equal(t, "the second, and again", []any{second, end == nil}, []any{[]string{"new", "old"}, true})
		}
		again, _ := recommended(ann, 2, nil)
		kit.Equal(t, "from the top", again, nil)
		far.Relate("block", ann)
		repeated, _ := recommended(ann, 2, next)
		kit.Equal(t, "a repeat after a block", repeated, nil)

		w.Servers[0].CutOff()
		without, _ := recommended(friend.On(0), 10, nil)
		kit.Equal(t, "without the cache", without, []string{"never", "new", "liked", "old"})
	})
}

func TestHundredPagesOfRecommendationsAreFullAndRepeatNothingRecent(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for _, handle := range numberedLines(8, "author%d") {
			w.User(handle)
		}
		rows := []string{"id,author,text,created_at"}
		for n := range 10_000 {
			rows = append(rows, fmt.Sprintf("%d,author%d,post %[1]d,%[3]s", n, 1+n%7, w.Now().Add(-time.Duration(n+1)*time.Minute).UTC().Format(time.RFC3339)))
		}
		path := filepath.Join(t.TempDir(), "posts.csv")
		kit.Equal(t, "error", os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600), nil)
		_, err := w.App().Import(t.Context(), importer.Job{Kind: "posts", Path: path, Out: io.Discard, Progress: io.Discard})
		kit.Equal(t, "error", err, nil)

		var served []string
		record := func(texts []string) {
			for _, text := range texts {
				kit.Equal(t, text+" is among the last 1,000", slices.Contains(served[max(len(served)-1000, 0):], text), false)
				served = append(served, text)
			}
		}
		var rivals [4][]string
		atOnce(len(rivals), func(n int) { rivals[n], _ = recommended(ann, 20, nil) })
		record(slices.Concat(rivals[:]...))
		var next kit.Vars
		for range 100 {
			var texts []string
			texts, next = recommended(ann, 30, next)
			record(texts)
		}
		kit.Equal(t, "served", len(served), 3080)
		if w.Redis != nil {
			var sizes []int64
			for _, primary := range w.Redis.Primaries() {
				store := redis.NewClient(&redis.Options{Addr: primary.Addr()})
				for _, key := range store.Keys(t.Context(), "*:h*").Val() {
					sizes = append(sizes, store.MemoryUsage(t.Context(), key).Val())
				}
				kit.Equal(t, "error", store.Close(), nil)
			}
			if len(sizes) != 1 || sizes[0] > 4000 {
				t.Errorf("want one record of at most 4 KB, for the one reader; got %v", sizes)
			}
		}
	})
}

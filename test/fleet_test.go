package test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

const feedTexts = `subscription { feedPostAdded { node { text } } }`

func TestPulledPostsReachThoseWhoFollowAtThatMoment(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		star, rising, ann, bob := w.User("star"), w.User("rising"), w.User("ann"), w.User("bob")
		w.User("fan").Follow(star)
		ann.Follow(star)
		ann.Follow(rising)
		annHears, bobHears, starHears := ann.On(0).Subscribe(feedTexts, nil), bob.On(0).Subscribe(feedTexts, nil), star.On(1).Subscribe(feedTexts, nil)
		heard := func(author *kit.User, text string, by ...*kit.Subscription) {
			t.Helper()
			author.Post(text)
			for _, s := range by {
				kit.Equal(t, "the next post", s.Next().Get("node.text").Str, text)
			}
			w.Settle()
		}
		heard(star, "first", annHears, starHears)
		bob.On(1).Follow(star)
		heard(star, "after a follow", annHears, bobHears)
		heard(rising, "still pushed", annHears)
		w.User("other").Follow(rising)
		heard(rising, "pulled for the first time", annHears)

		bobHears.Close()
		bob.Follow(rising)
		bobHears = bob.On(0).Subscribe(feedTexts, nil)
		heard(rising, "after subscribing anew", annHears, bobHears)
		bob.Relate("unfollow", star)
		heard(star, "after an unfollow", annHears)
		heard(rising, "last", annHears, bobHears)
	}, kit.Threshold(2))
}

func TestPulledPostReadsNothingOfSubscribersWhoDoNotFollow(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const strangers = 40
		star, ann := w.User("star"), w.User("ann")
		ann.Follow(star)
		hears := ann.On(1).Subscribe(feedTexts, nil)
		for n := range strangers {
			w.User(fmt.Sprint("stranger", n)).On(1).Subscribe(feedTexts, nil)
		}
		rowsRead := func() int64 {
			stats := w.Servers[1].App.Cache.Stats()
			return stats.Hits + stats.Misses + stats.Bypasses
		}
		rowsForPost := func() int64 {
			before := rowsRead()
			star.On(0).Post("hello")
			hears.Next()
			return rowsRead() - before
		}
		kit.Equal(t, "the first post reads every subscriber", rowsForPost() > strangers, true)
		var later int64
		w.Eventually("a post is relayed under one lease", func() bool { return w.Servers[1].UnderOneLease(func() { later = rowsForPost() }) })
		kit.Equal(t, fmt.Sprintf("%d rows are fewer than half the strangers", later), later < strangers/2, true)
	}, kit.Threshold(1))
}

// A raise that has reached only one copy of the journal may be chosen again by a later one, so nothing may be cached under it.
func TestEpochIsUsedOnlyOnceItHasBeenCopied(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ctx, server := t.Context(), w.Servers[0]
		w.Servers[1].Stop()
		epoch := func() int64 {
			kit.Equal(t, "error", server.App.Cache.Renew(ctx), nil)
			return server.App.Cache.Snapshot().Epoch()
		}
		// Only the first two copies answer, so each renewal needs them both.
		server.Watch(func(step kit.Step) {
			if step.Shard == 2 && strings.Contains(step.Text, "FROM errands") {
				<-ctx.Done()
			}
		})
		before, shards := epoch(), server.App.Shards.All()
		kit.Must(shards[0].Placement.Update().SetCacheEpoch(7).Save(ctx))
		w.Eventually("the epoch has moved", func() bool { return epoch() != before })
		for _, db := range shards[:min(len(shards), 2)] {
			kit.Equal(t, "a copy's epoch", kit.Must(db.Placement.Query().Only(ctx)).CacheEpoch, 7)
		}
	})
}

func TestLeaseAsksOnlyTheFirstThreeShards(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		var asked [4]atomic.Int64
		w.Servers[0].Watch(func(step kit.Step) {
			if strings.Contains(step.Text, "FROM errands") {
				asked[step.Shard].Add(1)
			}
		})
		w.Eventually("the lease has been renewed a few times", func() bool { return asked[0].Load() > 2 })
		kit.Equal(t, "questions to the fourth shard", asked[3].Load(), 0)
	})
}

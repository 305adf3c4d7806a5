package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// The users of the extreme cases. "The crowd" is the users from 0 to 4,999.
const (
	crowd = 5000
	fans  = 1_000_000

	// The star has a million followers, the crowd among them.
	star = fans
	// The collector and the whole crowd follow each other.
	collector = fans + 1
	// All but one of the crowd follow the columnist, who is thus just below the fan-out threshold.
	columnist = fans + 2
	// The idol has the most followers that can still be searched. A few of them are in the crowd.
	idol, idolFans, idolFansInCrowd = fans + 3, 20_000, 10
	// Each of the collector's latest 200 friends has 200 more friends.
	latestFriends = 200
)

// extremes measures the largest cases, on MySQL and Redis.
func (r *run) extremes(ctx context.Context) error {
	return r.onNewKith(ctx, func(ctx context.Context, k *kith, dir string) error {
		if err := k.loadExtremes(ctx, dir); err != nil {
			return err
		}
		return inOrder(ctx, k.coldFeed, k.lists, k.starPosts, k.starFollowers, k.fanOut, k.hotLikes, k.sockets, k.pulledPosts,
			func(ctx context.Context) error { return k.consoleScreens(ctx, dir) })
	})
}

func (k *kith) loadExtremes(ctx context.Context, dir string) error {
	progress("loading an author with %d followers", fans)
	err := writeFollows(dir, func(follow func(from, to int)) {
		for user := range crowd {
			follow(user, collector)
			follow(collector, user)
			if user > 0 {
				follow(user, columnist)
			}
		}
		for fan := range fans {
			follow(fan, star)
		}
		for fan := range idolFans - idolFansInCrowd {
			follow(fans-1-fan, idol)
		}
		for fan := range idolFansInCrowd {
			follow(fan, idol)
		}
		for n := range latestFriends * latestFriends {
			follow(crowd-1-n%latestFriends, crowd+n/2)
			follow(crowd+n/2, crowd-1-n%latestFriends)
		}
	})
	if err != nil {
		return err
	}
	err = network.WriteCSV(dir, "posts", "id,author,text,created_at", func(w io.Writer) {
		start := time.Now().UTC().Add(-crowd * postsEach * 11 * time.Second)
		for number, place := range rand.Perm(crowd * postsEach) {
			date := start.Add(time.Duration(number) * 10 * time.Second).Format(time.RFC3339)
			_, _ = fmt.Fprintf(w, "%d,%s,%s,%s\n", number, network.Handle(place%crowd), network.Text(number), date)
		}
	})
	if err != nil {
		return err
	}
	if err := k.Import(ctx, dir, "follows", "posts"); err != nil {
		return err
	}
	if err := k.SignIn(ctx, append(between(0, crowd), star, collector, columnist, idol)); err != nil {
		return err
	}
	return k.Serve(ctx)
}

// coldFeed times feed pages on an empty cache.
func (k *kith) coldFeed(ctx context.Context) error {
	const depth = 50
	deep := plainPage
	for range depth {
		page, err := k.ask(ctx, collector, deep)
		if err != nil {
			return err
		}
		deep = load.Body(feedQuery("first: 20, after: "+page.Get("feed.pageInfo.endCursor").Raw, ""), "")
	}
	for pages, body := range [][]byte{plainPage, deep} {
		newest := network.Text(crowd*postsEach - 1 - pages*depth*pageSize)
		if err := k.timeCold(ctx, fmt.Sprintf("Empty cache, %d followed, %d pages down", crowd, pages*depth), expectText(k.Request(collector, body), newest, 1)); err != nil {
			return err
		}
	}
	return nil
}

// timeCold flushes Redis before each request.
func (k *kith) timeCold(ctx context.Context, what string, request load.Request) error {
	return timeSerially(ctx, what, 200, func(int) load.Request { return k.afterFlush(request) })
}

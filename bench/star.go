package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
)

var newestInFeed = load.Body(`{ feed(first: 1) { nodes { id } } }`, "")

// starPosts times the star's posts: how long the mutation takes, and how long until a follower's
// cached feed shows the post.
func (k *kith) starPosts(ctx context.Context) error {
	var posting, showing load.Result
	for follower := range 100 {
		if _, err := k.ask(ctx, follower, newestInFeed); err != nil {
			return err
		}
		sent := time.Now()
		created, err := k.ask(ctx, star, newPost)
		if err != nil {
			return err
		}
		posting.Latencies = append(posting.Latencies, time.Since(sent))
		if err := k.awaitInFeed(ctx, follower, created.Get("createPost.id").Str); err != nil {
			return err
		}
		showing.Latencies = append(showing.Latencies, time.Since(sent))
	}
	reportTimes(fmt.Sprintf("A post to %d followers", fans), posting)
	reportTimes("From sending it until a follower's feed has it", showing)
	return nil
}

func (k *kith) awaitInFeed(ctx context.Context, reader int, post string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		if feed, err := k.ask(ctx, reader, newestInFeed); err != nil || feed.Get("feed.nodes.0.id").Str == post {
			return err
		}
	}
}

// starFollowers times every page of the star's follower list.
func (k *kith) starFollowers(ctx context.Context) error {
	const size = 100
	after := "null"
	return timeSerially(ctx, fmt.Sprintf("Each page of %d of those followers", size), fans/size, func(n int) load.Request {
		request := k.Request(star, load.Body(`query($after: String) {
			viewer { user { followers(first: 100, after: $after) { nodes { id handle displayName } `+pageInfo+` } } } }`, `{"after":`+after+`}`))
		request.Check = func(answer []byte) error {
			page := gjson.GetBytes(answer, "data.viewer.user.followers")
			if want := fmt.Sprint("user", fans-1-n*size); page.Get("nodes.#").Int() != size || page.Get("nodes.0.handle").Str != want {
				return fmt.Errorf("page %d is short, or does not start with %s: %.200s", n, want, page.Raw)
			}
			after = page.Get("pageInfo.endCursor").Raw
			return nil
		}
		return request
	})
}

// fanOut measures how fast the columnist's posts are pushed to the followers' inboxes. It fills
// those inboxes first.
func (k *kith) fanOut(ctx context.Context) error {
	const posts, followers = 200, crowd - 1
	write := func() (time.Duration, error) {
		start := time.Now()
		_, err := load.Plan{Connections: connections, Requests: posts, Next: func(int) load.Request { return k.post(columnist) }}.Run(ctx)
		if err == nil {
			err = k.Settle(ctx)
		}
		return time.Since(start), err
	}
	readAll := func(newest string) error {
		_, err := load.Plan{Connections: connections, Requests: followers,
			Next: func(n int) load.Request { return expectText(k.Request(1+n, newestInFeed), newest, 1) }}.Run(ctx)
		return err
	}
	if _, err := write(); err != nil {
		return err
	}
	if err := readAll("post_"); err != nil {
		return err
	}
	took, err := write()
	if err != nil {
		return err
	}
	own, err := k.ask(ctx, columnist, newestInFeed)
	if err != nil {
		return err
	}
	report("Fan-out of %d posts to %d full inboxes: %.0f inserts a second.", posts, followers, posts*followers/took.Seconds())
	return readAll(own.Get("feed.nodes.0.id").Raw)
}

// newPosts has each user from 0 to authors-1 write a post, and returns the ids.
func (k *kith) newPosts(ctx context.Context, authors int) ([]string, error) {
	ids, err := k.collect(ctx, authors, "createPost.id", func(author int) load.Request { return k.Request(author, newPost) })
	if err != nil {
		return nil, err
	}
	return ids, k.Settle(ctx)
}

// hotLikes compares two rates: users who each like a different post, and the same users all liking
// one post.
func (k *kith) hotLikes(ctx context.Context) error {
	const likers = 2000
	posts, err := k.newPosts(ctx, likers+1)
	if err != nil {
		return err
	}
	var rates []float64
	for _, target := range []func(user int) string{func(user int) string { return posts[user] }, func(int) string { return posts[likers] }} {
		result, err := load.Plan{Connections: connections, Requests: likers,
			Next: func(n int) load.Request { return k.Request(crowd-1-n, likeOf(target(n))) }}.Run(ctx)
		if err == nil {
			err = k.Settle(ctx)
		}
		if err != nil {
			return err
		}
		rates = append(rates, result.PerSecond())
	}
	hot, err := k.ask(ctx, 0, load.Body(fmt.Sprintf(`{ post(id: %q) { likeCount } }`, posts[likers]), ""))
	if count := hot.Get("post.likeCount").Int(); err == nil && count != likers {
		return fmt.Errorf("%d likes were counted as %d", likers, count)
	}
	report("%d users like one post: %.0f a second and an exact count, against %.0f a second over as many posts.", likers, rates[1], rates[0])
	return err
}

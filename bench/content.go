package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// The users of the content benchmarks. Writers post text, and photographers post text with a
// picture. Each user follows only users of the same kind. The chroniclers have written a million
// posts on one topic.
const (
	perKind                          = 200
	writers, photographers           = 0, perKind
	firstChronicler, chroniclers     = 2 * perKind, 1000
	chronicles, followedOfTheirKind  = 1_000_000, 40
	fewFavorites, veryManyFavorites  = 100, 100_000
	modestCollector, greedyCollector = 0, 1
)

// content measures pictures, links, topics, recommendations and favorites, on MySQL and Redis.
func (r *run) content(ctx context.Context) error {
	return r.onNewKith(ctx, func(ctx context.Context, k *kith, dir string) error {
		if err := writeContent(dir); err != nil {
			return err
		}
		progress("loading a topic of %d posts", chronicles)
		return inOrder(ctx,
			func(ctx context.Context) error { return k.Import(ctx, dir, "follows", "posts") },
			func(ctx context.Context) error { return k.SignIn(ctx, between(0, 2*perKind)) },
			func(ctx context.Context) error { return k.Serve(ctx, "--data", dir) },
			func(ctx context.Context) error { return r.pictures(ctx, k) },
			func(ctx context.Context) error { return r.links(ctx, k) },
			k.topic, k.recommendations, k.favorites)
	})
}

func writeContent(dir string) error {
	return errors.Join(
		writeFollows(dir, func(follow func(from, to int)) {
			for user := range 2 * perKind {
				for step := range followedOfTheirKind {
					follow(user, user/perKind*perKind+(user+1+step)%perKind)
				}
			}
			for n := range chroniclers {
				follow(firstChronicler+n, firstChronicler+(n+1)%chroniclers)
			}
		}),
		network.WriteCSV(dir, "posts", "id,author,text,created_at", func(w io.Writer) {
			start := time.Now().UTC().Add(-chronicles*time.Second - time.Minute)
			for n := range chronicles {
				_, _ = fmt.Fprintf(w, "%d,%s,Entry %[1]d #annals,%[3]s\n", n, network.Handle(firstChronicler+rand.IntN(chroniclers)), start.Add(time.Duration(n)*time.Second).Format(time.RFC3339))
			}
		}))
}

// walk times each page of the list at the JSON path. The query must take $after. Each page must
// contain the text inEachItem at least once for every item.
func (k *kith) walk(ctx context.Context, what string, user, pages int, query, path, inEachItem string) error {
	var after *string
	return timeSerially(ctx, what, pages, func(int) load.Request {
		request := expectText(k.Request(user, operation(query, variables{"after": after})), inEachItem, pageSize)
		full := request.Check
		request.Check = func(answer []byte) error {
			after = nextCursor(answer, path)
			return full(answer)
		}
		return request
	})
}

func (k *kith) topic(ctx context.Context) error {
	return k.walk(ctx, fmt.Sprintf("Each page of a topic of %d posts", chronicles), writers, 1000,
		`query($after: String) { topic(name: "annals") { posts(after: $after) { nodes { `+postFields+` } `+pageInfo+` } } }`, "topic.posts", "#annals")
}

func (k *kith) recommendations(ctx context.Context) (err error) {
	err = k.walk(ctx, "Each page of recommendations", writers, 100,
		`query($after: String) { recommendedFeed(after: $after) { nodes { `+postFields+` } `+pageInfo+` } }`, "recommendedFeed", `"text"`)
	if err != nil {
		return err
	}
	store := redis.NewClient(&redis.Options{Addr: k.Redis.Addr()})
	defer closeInto(&err, store)
	records, largest, err := measureKeys(ctx, store, "*:h*")
	report("Redis holds %d record of recommendations for their one reader, of %d bytes.", records, largest)
	return err
}

func (k *kith) favorites(ctx context.Context) error {
	progress("adding %d favorites", veryManyFavorites)
	for user, count := range []int{modestCollector: fewFavorites, greedyCollector: veryManyFavorites} {
		_, err := k.collect(ctx, count, "addFavorite.id", func(n int) load.Request {
			return k.Request(user, operation(`mutation($id: ID!) { addFavorite(itemType: "song", itemId: $id) { id } }`, variables{"id": fmt.Sprint(n)}))
		})
		if err = errors.Join(err, k.Settle(ctx)); err != nil {
			return err
		}
		const query = `query($after: String) { viewer { favorites(itemType: "song", after: $after) { nodes { itemId createdAt } ` + pageInfo + ` } } }`
		if err := k.walk(ctx, fmt.Sprintf("Each page of %d favorites", count), user, veryManyFavorites/pageSize, query, "viewer.favorites", `"itemId"`); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
)

// links compares a popular short link with a bare redirect, and counts the store accesses that
// unknown codes cause.
func (r *run) links(ctx context.Context, k *kith) (err error) {
	const target, guesses = "https://example.com/an/article", 100_000
	made, err := k.ask(ctx, writers, operation(`mutation($url: URL!) { createShortLink(url: $url) { shortUrl } }`, variables{"url": target}))
	if err != nil {
		return err
	}
	code := path.Base(made.Get("createShortLink.shortUrl").Str)
	bare := httptest.NewServer(http.RedirectHandler(target, http.StatusFound))
	defer bare.Close()
	store := redis.NewClient(&redis.Options{Addr: k.Redis.Addr()})
	defer closeInto(&err, store)

	var kiths, bares load.Result
	var statements int
	for range r.Rounds {
		for address, all := range map[string]*load.Result{k.Address: &kiths, bare.Listener.Addr().String(): &bares} {
			visit := load.Request{Address: address, Line: "GET /s/" + code, Status: http.StatusFound}
			result, cost, err := k.watchStores(ctx, store, load.Plan{Connections: connections, Duration: r.Duration, Next: func(int) load.Request { return visit }})
			if err != nil {
				return err
			}
			all.Add(result)
			if all == &kiths {
				statements += cost.statements
			}
		}
	}
	report("A hot short link: %.0f a second, against %.0f for a bare redirect. Its %d visits, their counting and the server's chores took %d SQL statements.",
		kiths.PerSecond(), bares.PerSecond(), len(kiths.Latencies), statements)

	_, cost, err := k.watchStores(ctx, store, load.Plan{Connections: connections, Requests: guesses, Next: func(int) load.Request {
		return load.Request{Address: k.Address, Line: "GET /s/" + madeUpLike(code), Status: http.StatusNotFound}
	}})
	report("%d made-up codes and the server's chores took %d Redis round trips and %d SQL statements.", guesses, cost.trips, cost.statements)
	return errors.Join(err, k.Settle(ctx))
}

func madeUpLike(code string) string {
	const base62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	guess := []byte(code)
	for n := 1; n < len(guess); n++ {
		guess[n] = base62[rand.IntN(len(base62))]
	}
	return string(guess)
}

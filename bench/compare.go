package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
)

// compare runs the same work on the peer and on both of Kith's backends. The reads
// come first, while the data is still as it was checked.
func (r *run) compare(ctx context.Context) (err error) {
	c, err := r.newCommunity(r.graph, between(0, r.graph.Users))
	if err != nil {
		return err
	}
	rival, err := startPeer(ctx, c)
	if err != nil {
		return err
	}
	defer closing(&err, rival)
	sharded, err := r.startKith(ctx, c, false)
	if err != nil {
		return err
	}
	defer closing(&err, sharded)
	embedded, err := r.startKith(ctx, c, true)
	if err != nil {
		return err
	}
	defer closing(&err, embedded)

	for _, k := range []*kith{sharded, embedded} {
		rich := func(viewer int) load.Request { return k.Request(viewer, richPage) }
		if err := k.checkFeeds(ctx, pageSize, pageFields{"feed", "text", "author.handle"}, rich, func(int, gjson.Result) {}); err != nil {
			return err
		}
	}
	servers := []contender{rival, sharded, embedded}
	reads, writes := c.readRows(servers), c.writeRows(servers)
	if r.Only != "" {
		reads, writes = nil, slices.DeleteFunc(writes, func(row *row) bool { return row.work != r.Only })
	} else if err := errors.Join(r.takeTurns(ctx, reads...), r.describeReads(ctx, sharded, servers)); err != nil {
		return err
	}
	for work := range slices.Chunk(writes, len(servers)) {
		if err := r.takeTurns(ctx, work...); err != nil {
			return err
		}
	}
	printTable("the peer's", append(reads, writes...))
	for _, k := range []*kith{sharded, embedded} {
		if err := k.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *community) anyReader() int { return c.readers[rand.IntN(len(c.readers))] }

// against returns a row for each server, the first of which is the others' base.
func against(work string, servers []contender, next func(contender) load.Request) (rows []*row) {
	for n, server := range servers {
		rows = append(rows, &row{work: work, server: server, next: func(int) load.Request { return next(server) }})
		if n > 0 {
			rows[n].base = rows[0]
		}
	}
	return rows
}

func (c *community) readRows(servers []contender) []*row {
	rows := against("Feed page", servers, func(s contender) load.Request { return s.page(c.anyReader()) })
	add := func(work string, body []byte) {
		for _, server := range servers[1:] {
			rows = append(rows, &row{work: work, server: server, base: rows[0],
				next: func(int) load.Request { return fullPage(server.(*kith).Request(c.anyReader(), body)) }})
		}
	}
	add("As Apollo and Relay ask", clientPage)
	add("With comments and likers", richPage)
	return rows
}

func (c *community) writeRows(servers []contender) []*row {
	likes, dealt := c.newLikes(), map[contender]*atomic.Int64{}
	for _, server := range servers {
		dealt[server] = new(atomic.Int64)
	}
	like := func(s contender) load.Request {
		n := int(dealt[s].Add(1) - 1)
		if n == len(likes) {
			progress("%s has used up the %d new likes, so its figures include repeats; lower --duration", s, n)
		}
		return s.like(likes[n%len(likes)].user, likes[n%len(likes)].post)
	}
	post := func(s contender) load.Request { return s.post(c.anyReader()) }
	mixed := func(s contender) load.Request {
		switch share := rand.IntN(100); {
		case share < 90:
			return s.page(c.anyReader())
		case share < 98:
			return like(s)
		default:
			return post(s)
		}
	}
	return slices.Concat(against("90% feed, 8% like, 2% post", servers, mixed), against("Like", servers, like), against("Post", servers, post))
}

type newLike struct{ user, post int }

// newLikes returns the likes that readers have yet to give, in random order, but those
// on a first page first: each of them makes a post stale that others are reading.
func (c *community) newLikes() []newLike {
	var pages [likable / pageSize][]newLike
	for _, user := range c.readers {
		for place, post := range c.Feed(user, likable) {
			if c.Posts[post].Author != user && !slices.Contains(c.Posts[post].Likers, user) {
				pages[place/pageSize] = append(pages[place/pageSize], newLike{user, post})
			}
		}
	}
	for _, likes := range pages {
		rand.Shuffle(len(likes), func(a, b int) { likes[a], likes[b] = likes[b], likes[a] })
	}
	return slices.Concat(pages[:]...)
}

// finish reports the server's memory, and fails unless `kith check` is clean.
func (k *kith) finish(ctx context.Context) error {
	_, peak, err := k.Memory()
	if err != nil {
		return err
	}
	if _, err := k.Command(ctx, "check"); err != nil {
		return err
	}
	report("%s: the server's peak memory was %d MB, and `kith check` is clean.", k, peak/1e6)
	return nil
}

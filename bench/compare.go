package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
)

// loneRequests is the length of a turn on one connection.
const loneRequests = 500

// compare runs the same work on the peer and on both of Kith's backends. The reads run first,
// before any write changes the data that was verified.
func (r *run) compare(ctx context.Context) (err error) {
	c, err := r.newCommunity(r.graph, between(0, r.graph.Users))
	if err != nil {
		return err
	}
	postGraphile, err := startPeer(ctx, c)
	if err != nil {
		return err
	}
	defer closeInto(&err, postGraphile)
	sharded, err := r.startKith(ctx, c, false)
	if err != nil {
		return err
	}
	defer closeInto(&err, sharded)
	embedded, err := r.startKith(ctx, c, true)
	if err != nil {
		return err
	}
	defer closeInto(&err, embedded)

	for _, k := range []*kith{sharded, embedded} {
		rich := func(viewer int) load.Request { return k.Request(viewer, richPage) }
		if err := k.checkFeeds(ctx, pageSize, pageFields{"feed", "text", "author.handle"}, rich, func(int, gjson.Result) {}); err != nil {
			return err
		}
	}
	servers := []contender{postGraphile, sharded, embedded}
	if r.Before != "" {
		earlier, startErr := startBinary(ctx, "Before", r.Before, c, false)
		if startErr != nil {
			return startErr
		}
		defer closeInto(&err, earlier)
		servers = append(servers, earlier)
	}
	if err := r.compareRows(ctx, sharded, servers); err != nil {
		return err
	}
	indexed, err := r.indexedPosts(ctx, postGraphile, sharded, embedded)
	if err != nil {
		return err
	}
	if indexed != nil {
		printTable("the peer's", indexed)
	}
	return inOrder(ctx, sharded.finish, embedded.finish)
}

func (r *run) compareRows(ctx context.Context, sharded *kith, servers []contender) error {
	unwanted := func(row *row) bool { return !r.wants(row.work) }
	reads, writes := slices.DeleteFunc(sharded.readRows(servers), unwanted), slices.DeleteFunc(sharded.writeRows(servers), unwanted)
	if len(reads) > 0 {
		if err := r.takeTurns(ctx, reads...); err != nil {
			return err
		}
	}
	if r.Only == nil {
		if err := r.describeReads(ctx, sharded, servers); err != nil {
			return err
		}
	}
	deep, err := r.measureDeepPages(ctx, sharded.community, servers)
	if err != nil {
		return err
	}
	cold, err := r.measureColdPages(ctx, servers[0], sharded)
	if err != nil {
		return err
	}
	for work := range slices.Chunk(writes, len(servers)) {
		if err := r.takeTurns(ctx, work...); err != nil {
			return err
		}
	}
	printTable("the peer's", slices.Concat(reads, deep, cold, writes))
	if at := slices.IndexFunc(writes, func(row *row) bool { return row.work == "Like" && row.server == sharded }); at >= 0 {
		return r.reportGarbage(ctx, sharded, &row{work: "A like with its notification", server: sharded, next: writes[at].next})
	}
	return nil
}

func (r *run) reportGarbage(ctx context.Context, k *kith, of *row) error {
	bytes, err := k.Growth(ctx, allocatedBytes, func() error { return of.turn(ctx, r.Duration) })
	if err == nil {
		report("%s allocates %.1f KB on %s.", of.work, bytes/1000/float64(len(of.Latencies)), k)
	}
	return err
}

func (r *run) wants(work string) bool { return r.Only == nil || slices.Contains(r.Only, work) }

func (c *community) anyReader() int { return c.readers[rand.IntN(len(c.readers))] }

// rowsPerServer returns a table row for each server. The first row is the baseline of the others.
func rowsPerServer(work string, servers []contender, next func(contender) load.Request) (rows []*row) {
	for n, server := range servers {
		rows = append(rows, &row{work: work, server: server, next: func(int) load.Request { return next(server) }})
		if n > 0 {
			rows[n].base = rows[0]
		}
	}
	return rows
}

func (c *community) readRows(servers []contender) []*row {
	rows := rowsPerServer("Feed page", servers, func(s contender) load.Request { return s.page(c.anyReader()) })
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
	likes, likesUsed := c.newLikes(), map[contender]*atomic.Int64{}
	for _, server := range servers {
		likesUsed[server] = new(atomic.Int64)
	}
	like := func(s contender) load.Request {
		n := int(likesUsed[s].Add(1) - 1)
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
	lone := slices.Concat(rowsPerServer("Lone like", servers, like), rowsPerServer("Lone post", servers, post))
	for _, row := range lone {
		row.lone, row.requests = true, loneRequests
	}
	return slices.Concat(rowsPerServer("90% feed, 8% like, 2% post", servers, mixed), rowsPerServer("Like", servers, like), rowsPerServer("Post", servers, post), lone)
}

type newLike struct{ user, post int }

// newLikes returns the likes that readers have not given yet, shuffled within each page of the
// feed. Likes of posts on a first page come first, because each invalidates a post that others are
// reading.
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

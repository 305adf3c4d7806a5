package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// The users from 0 to fans-1 are the members of the huge community. The first of them are also the club-goers.
const (
	// Each club-goer follows some of the others, and is a member of all the busy communities.
	clubGoers, followedByEach = 1000, 40
	busyCommunities           = 20
	// The organiser is a member of the most communities that one can be in. The founder owns the huge one.
	organiser, founder = fans, fans + 1
	mostCommunities    = 500
	// The newcomers are in no community until they join the huge one.
	firstNewcomer, newcomers = fans + 2, 12_000

	postsOfEachCommunity = 200
)

var everythingPage = load.Body(feedQuery("scope: EVERYTHING, first: 20", "community { id name }"), "")

// communities measures communities on MySQL and Redis.
func (r *run) communities(ctx context.Context) error {
	return r.onNewKith(ctx, func(ctx context.Context, k *kith, dir string) error {
		if err := k.loadCommunities(ctx, dir); err != nil {
			return err
		}
		huge, err := k.ask(ctx, founder, load.Body(`{ community(externalId: "huge") { id } }`, ""))
		if err != nil {
			return err
		}
		c := hugeCommunity{k, huge.Get("community.id").Str}
		return inOrder(ctx, func(ctx context.Context) error { return r.everythingCost(ctx, k) }, c.post, c.page, c.join, k.coldEverything)
	})
}

func (k *kith) loadCommunities(ctx context.Context, dir string) error {
	progress("loading a community of %d members", fans)
	row := func(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }
	err := errors.Join(
		network.WriteCSV(dir, "users", "handle", func(w io.Writer) {
			for user := range firstNewcomer + newcomers {
				row(w, "%s", network.Handle(user))
			}
		}),
		writeFollows(dir, func(follow func(from, to int)) {
			for n := range clubGoers * followedByEach {
				follow(n%clubGoers, (n%clubGoers+1+n/clubGoers)%clubGoers)
			}
		}),
		network.WriteCSV(dir, "communities", "id,name,owner,access,created_at", func(w io.Writer) {
			row(w, "huge,Everybody,%s,OPEN,2020-01-01", network.Handle(founder))
			for n := range mostCommunities {
				row(w, "%d,Community %[1]d,%s,CLOSED,2020-01-01", n, network.Handle(organiser))
			}
		}),
		network.WriteCSV(dir, "memberships", "community_id,user,joined_at", func(w io.Writer) {
			for user := range fans {
				row(w, "huge,%s,2021-01-01", network.Handle(user))
			}
			for n := range clubGoers * busyCommunities {
				row(w, "%d,%s,2021-01-01", n%busyCommunities, network.Handle(n/busyCommunities))
			}
		}),
		network.WriteCSV(dir, "posts", "id,author,text,created_at,community_id", writeCommunityPosts),
	)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := k.Import(ctx, dir, "users", "follows", "communities", "memberships", "posts"); err != nil {
		return err
	}
	progress("imported in %.0f s", time.Since(start).Seconds())
	if err := k.SignIn(ctx, append(between(0, clubGoers), between(organiser, firstNewcomer+newcomers)...)); err != nil {
		return err
	}
	return k.Serve(ctx)
}

// writeCommunityPosts mixes the posts of profiles and communities at random. A club-goer's communities then have twice as many
// posts as the people whom they follow.
func writeCommunityPosts(w io.Writer) {
	const onProfiles = clubGoers * postsEach
	places := rand.Perm(onProfiles + mostCommunities*postsOfEachCommunity)
	start := time.Now().UTC().Add(-time.Duration(len(places)) * 11 * time.Second)
	for number, place := range places {
		in := ""
		if place >= onProfiles {
			in = fmt.Sprint(place % mostCommunities)
		}
		date := start.Add(time.Duration(number) * 10 * time.Second).Format(time.RFC3339)
		_, _ = fmt.Fprintf(w, "%d,%s,%s,%s,%s\n", number, network.Handle(rand.IntN(clubGoers)), network.Text(number), date, in)
	}
}

// everythingCost compares warm pages of the club-goers. In the last row, one request in every hundred writes a post in a
// busy community. Every reader's next page then needs that post and its timeline, and the writes are counted in.
func (r *run) everythingCost(ctx context.Context, k *kith) error {
	busy, err := k.ask(ctx, 0, load.Body(`{ viewer { communities(first: 100) { nodes { id access } } } }`, ""))
	if err != nil {
		return err
	}
	closed := busy.Get(`viewer.communities.nodes.#(access=="CLOSED")#.id`).Array()
	everything := func(int) load.Request {
		return expectText(k.Request(rand.IntN(clubGoers), everythingPage), `"cursor"`, pageSize)
	}
	plain := &row{work: "Feed page", server: k, next: func(int) load.Request { return k.page(rand.IntN(clubGoers)) }}
	rows := []*row{plain,
		{work: fmt.Sprintf("`EVERYTHING`, in %d busy communities", busyCommunities), server: k, base: plain, next: everything},
		{work: "The same, with a new post for every 99 pages", server: k, base: plain, next: func(n int) load.Request {
			if n%100 == 0 {
				return k.postIn(rand.IntN(clubGoers), closed[rand.IntN(len(closed))].Str)
			}
			return everything(n)
		}},
	}
	if err := r.takeTurns(ctx, rows...); err != nil {
		return err
	}
	printTable("the plain page's", rows)
	return nil
}

func (k *kith) postIn(author int, community string) load.Request {
	input := variables{"text": network.Text(-1), "audience": "COMMUNITY", "communityId": community}
	return expectText(k.Request(author, operation(`mutation($input: CreatePostInput!) { createPost(input: $input) { id text createdAt } }`, variables{"input": input})), `"createdAt"`, 1)
}

func (k *kith) coldEverything(ctx context.Context) error {
	return k.timeCold(ctx, fmt.Sprintf("Empty cache, `EVERYTHING` in %d communities", mostCommunities), fullPage(k.Request(organiser, everythingPage)))
}

// hugeCommunity measures the community of a million members.
type hugeCommunity struct {
	*kith
	id string
}

func (c hugeCommunity) post(ctx context.Context) error {
	return timeSerially(ctx, fmt.Sprintf("A post to %d members", fans), 1000, func(n int) load.Request { return c.postIn(n%clubGoers, c.id) })
}

// page times every page of the members.
func (c hugeCommunity) page(ctx context.Context) error {
	const size = 100
	var after *string
	return timeSerially(ctx, fmt.Sprintf("Each page of %d of those members", size), fans/size, func(n int) load.Request {
		request := c.Request(founder, operation(`query($id: ID, $after: String) {
			community(id: $id) { members(first: 100, after: $after) { edges { role node { id handle displayName } } `+pageInfo+` } } }`, variables{"id": c.id, "after": after}))
		request.Check = func(answer []byte) error {
			edges := gjson.GetBytes(answer, "data.community.members.edges")
			if want := network.Handle(fans - 1 - n*size); edges.Get("#").Int() != size || edges.Get("0.node.handle").Str != want {
				return fmt.Errorf("page %d is short, or does not start with %s: %.200s", n, want, edges.Raw)
			}
			after = nextCursor(answer, "community.members")
			return nil
		}
		return request
	})
}

// join times newcomers who join one at a time, at a fixed rate, and as fast as they can. Each has looked at
// the community before.
func (c hugeCommunity) join(ctx context.Context) error {
	const alone, rate, atThatRate = 1000, 1000, 5000
	look := operation(`query($id: ID) { community(id: $id) { memberCount } }`, variables{"id": c.id})
	if _, err := c.collect(ctx, newcomers, "community.memberCount", func(n int) load.Request { return c.Request(firstNewcomer+n, look) }); err != nil {
		return err
	}
	body := operation(`mutation($id: ID!) { joinCommunity(id: $id) { viewerRole memberCount } }`, variables{"id": c.id})
	from := func(first int) func(int) load.Request {
		return func(n int) load.Request { return expectText(c.Request(firstNewcomer+first+n, body), `"MEMBER"`, 1) }
	}
	if err := timeSerially(ctx, "Joining those members", alone, from(0)); err != nil {
		return err
	}
	steady, err := load.Plan{Connections: 4 * connections, Rate: rate, Requests: atThatRate, Next: from(alone)}.Run(ctx)
	if err != nil {
		return err
	}
	reportTimes(fmt.Sprintf("Joining, %d users a second", rate), steady)
	fastest, err := load.Plan{Connections: connections, Requests: newcomers - alone - atThatRate, Next: from(alone + atThatRate)}.Run(ctx)
	if err != nil {
		return err
	}
	seen, err := c.ask(ctx, founder, look)
	if count := seen.Get("community.memberCount").Int(); err == nil && count != fans+1+newcomers {
		return fmt.Errorf("%d members were counted as %d", fans+1+newcomers, count)
	}
	report("Joining on %d connections: %.0f users a second, and an exact count.", connections, fastest.PerSecond())
	return err
}

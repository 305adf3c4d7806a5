package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

const (
	upsertedUsers, usersPerUpsert = 50_000, 100
	// The first upserted users write: plain posts, or posts with typed data. Each follows only their own sort.
	plainWriters, athletes, workoutsEach = 0, perKind, 3
	// likesPerRead is how many likes there are for each page that the log's consumer reads.
	likesPerRead = 80

	workoutTypes = `
		type PostData { sport: Sport!, title: String!, km: Float!, minutes: Int!, heartRate: Int, startedAt: DateTime!, route: [Point!]! }
		type Point { lat: Float!, lon: Float!, elevation: Int }
		enum Sport { RUN RIDE }`
	workoutFields = `data { sport title km minutes heartRate startedAt route { lat lon elevation } }`
)

// backend measures what a product's own backend uses: the event log, upsertUsers, acting and typed data.
func (r *run) backend(ctx context.Context) error {
	for _, embedded := range []bool{false, true} {
		if err := r.backendOn(ctx, embedded); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) backendOn(ctx context.Context, embedded bool) (err error) {
	var servers [2]*kith
	for n := range servers {
		var c *community
		if c, err = r.newCommunity(r.graph, between(0, r.graph.Users)); err != nil {
			return err
		}
		if servers[n], err = r.startKith(ctx, c, embedded); err != nil {
			return err
		}
		defer closeInto(&err, servers[n])
	}
	plain, logging := servers[0], &product{kith: servers[1]}
	// Both restart, so that neither begins with the warmer cache.
	if err := errors.Join(plain.Serve(ctx), logging.start(ctx)); err != nil {
		return err
	}
	return inOrder(ctx,
		func(ctx context.Context) error { return r.logCost(ctx, plain, logging) },
		logging.upsertUsers, logging.write,
		func(ctx context.Context) error { return r.pageCosts(ctx, logging) },
		logging.finish)
}

// product is a Kith that runs beside a backend, with the event log and the app's types.
type product struct {
	*kith
	key string
}

func (p *product) start(ctx context.Context) error {
	types := filepath.Join(p.dir, "app.graphqls")
	key, err := p.Command(ctx, "key", "create", "bench", "--scope", "users,act,events")
	p.key = strings.TrimSpace(string(key))
	return errors.Join(err, os.WriteFile(types, []byte(workoutTypes), 0o600), p.Serve(ctx, "--event-log", "24h", "--app-schema", types))
}

// byKey returns an operation of the key. actAs is empty for the key alone.
func (p *product) byKey(actAs string, body []byte) load.Request {
	return load.Request{Address: p.Address, Token: p.key, ActAs: actAs, Body: body}
}

// upserted returns the number, and so the handle, of the nth upserted user. Their external id is n.
func (p *product) upserted(n int) int { return p.Users + n }

func externalName(n int) string { return fmt.Sprint("external:", n) }

// logCost compares likes with and without the log. The log's consumer keeps up, and its reads are counted in.
func (r *run) logCost(ctx context.Context, plain *kith, logging *product) error {
	likes := func(k *kith) func(int) load.Request {
		unused, used := k.newLikes(), new(atomic.Int64)
		return func(int) load.Request {
			next := unused[int(used.Add(1)-1)%len(unused)]
			return k.like(next.user, next.post)
		}
	}
	var cursor atomic.Pointer[string]
	var consumed atomic.Int64
	loggedLike := likes(logging.kith)
	likeOrRead := func(n int) load.Request {
		if n%likesPerRead != 0 {
			return loggedLike(n)
		}
		request := logging.byKey("", operation(`query($after: String) { events(after: $after, first: 100) {
			cursor events { id type occurredAt actorId actorExternalId subjectId subjectExternalId } } }`, variables{"after": cursor.Load()}))
		request.Check = func(answer []byte) error {
			cursor.Store(new(gjson.GetBytes(answer, "data.events.cursor").Str))
			consumed.Add(gjson.GetBytes(answer, "data.events.events.#").Int())
			return nil
		}
		return request
	}
	off := &row{work: "Like, without the log", server: plain, next: likes(plain)}
	rows := []*row{off,
		{work: "Like, logged", server: logging, base: off, next: loggedLike},
		{work: "Like, logged, while a consumer reads", server: logging, base: off, next: likeOrRead},
	}
	if err := r.takeTurns(ctx, rows...); err != nil {
		return err
	}
	printTable("that without the log", rows)
	report("%s: the consumer read %d events.", logging, consumed.Load())
	return nil
}

// upsertUsers sends the users one request after the other, as a simple script would.
func (p *product) upsertUsers(ctx context.Context) error {
	for _, what := range []string{"new", "unchanged"} {
		result, err := load.Plan{Connections: 1, Requests: upsertedUsers / usersPerUpsert, Next: func(request int) load.Request {
			users := make([]variables, usersPerUpsert)
			for at := range users {
				n := request*usersPerUpsert + at
				users[at] = variables{"externalId": fmt.Sprint(n), "handle": network.Handle(p.upserted(n)), "displayName": fmt.Sprint("Runner ", n), "custom": variables{"club": "Harriers"}}
			}
			const mutation = `mutation($users: [UpsertUserInput!]!) { upsertUsers(users: $users) { id } }`
			return expectText(p.byKey("", operation(mutation, variables{"users": users})), `"id"`, usersPerUpsert)
		}}.Run(ctx)
		if err = errors.Join(err, p.Settle(ctx)); err != nil {
			return err
		}
		report("%s: upsertUsers takes %d %s users in %.1f s, on one connection and with the log.", p, upsertedUsers, what, result.Elapsed.Seconds())
	}
	return nil
}

// workout returns about 500 bytes of typed data.
func workout(n int) variables {
	route := make([]variables, 8)
	for at := range route {
		route[at] = variables{"lat": json.Number(fmt.Sprintf("52.%05d", n+at)), "lon": json.Number(fmt.Sprintf("13.%05d", n+7*at)), "elevation": 30 + at}
	}
	return variables{"sport": "RUN", "title": "Along the river", "km": 10.5, "minutes": 55, "heartRate": 151, "startedAt": time.Now().UTC().Format(time.RFC3339), "route": route}
}

// write gives the plain writers and the athletes their follows and posts, and signs them in.
func (p *product) write(ctx context.Context) (err error) {
	p.userIDs, err = p.collect(ctx, 2*perKind, "user.id", func(n int) load.Request {
		return p.byKey("", operation(`query($id: String) { user(externalId: $id) { id } }`, variables{"id": fmt.Sprint(n)}))
	})
	if err != nil {
		return err
	}
	_, followErr := p.collect(ctx, 2*perKind*followedOfTheirKind, "follow.id", func(n int) load.Request {
		user, step := n/followedOfTheirKind, n%followedOfTheirKind
		return p.byKey(externalName(user), operation(`mutation($id: ID!) { follow(userId: $id) { id } }`, variables{"id": p.userIDs[user/perKind*perKind+(user+1+step)%perKind]}))
	})
	_, postErr := p.collect(ctx, 2*perKind*workoutsEach, "createPost.id", func(n int) load.Request {
		author, input := n%(2*perKind), variables{"text": network.Text(n), "audience": "PUBLIC"}
		if author >= athletes {
			input["data"] = workout(n)
		}
		return p.byKey(externalName(author), operation(`mutation($input: CreatePostInput!) { createPost(input: $input) { id } }`, variables{"input": input}))
	})
	return errors.Join(followErr, postErr, p.Settle(ctx), p.SignIn(ctx, between(p.upserted(0), p.upserted(2*perKind))))
}

func (r *run) pageCosts(ctx context.Context, p *product) error {
	typedPage := load.Body(feedQuery("first: 20", workoutFields), "")
	own := &row{work: "Feed page", server: p, next: func(int) load.Request { return p.page(p.upserted(plainWriters + rand.IntN(perKind))) }}
	rows := []*row{own,
		{work: "Acting, by id", next: func(int) load.Request {
			return fullPage(p.byKey(p.userIDs[plainWriters+rand.IntN(perKind)], plainPage))
		}},
		{work: "Acting, by external id", next: func(int) load.Request {
			return fullPage(p.byKey(externalName(plainWriters+rand.IntN(perKind)), plainPage))
		}},
		{work: fmt.Sprintf("With %d bytes of typed data in each post", len(operation("", workout(0)))-len(`{"query":"","variables":}`)), next: func(int) load.Request {
			return expectText(p.Request(p.upserted(athletes+rand.IntN(perKind)), typedPage), `"route"`, pageSize)
		}},
	}
	for _, row := range rows[1:] {
		row.server, row.base = p, own
	}
	if err := r.takeTurns(ctx, rows...); err != nil {
		return err
	}
	printTable("the plain page's", rows)
	return nil
}

package main

import (
	"context"
	"fmt"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// lists times each list and search at its largest. A search for a list's oldest member is the worst
// case, because it reads the whole list.
func (k *kith) lists(ctx context.Context) error {
	if err := k.fillPrivateLists(ctx); err != nil {
		return err
	}
	search := func(list string, oldest int) string {
		return fmt.Sprintf(`viewer { user { %s(search: %q) { nodes { handle } } } }`, list, network.Handle(oldest))
	}
	own := func(list string) string { return `viewer { ` + list + `(first: 100) { nodes { handle } } }` }
	for _, c := range []struct {
		what  string
		user  int
		query string
		found int
	}{
		{"Search of 5,000 followed", collector, search("following", 0), 1},
		{"Search of 5,000 friends", collector, search("friends", 0), 1},
		{"Search of 20,000 followers", idol, search("followers", fans-1), 1},
		{"`searchUsers`, a million matches", idol, `searchUsers(query: "user", first: 100) { nodes { handle } }`, 100},
		{"`searchUsers`, 11,111 matches among the oldest", collector, `searchUsers(query: "user10", first: 100) { nodes { handle } }`, 100},
		{"`searchUsers`, 1,111 matches", idol, `searchUsers(query: "user777", first: 100) { nodes { handle } }`, 100},
		{"`suggestedUsers`, 200 friends of 200 friends", collector, `suggestedUsers(first: 100) { handle }`, 100},
		{"A page of 5,000 blocked", idol, own("blockedUsers"), 100},
		{"A page of 5,000 muted", star, own("mutedUsers"), 100},
		{"A page of 5,000 hidden from", columnist, own("hiddenFromUsers"), 100},
	} {
		request := expectText(k.Request(c.user, load.Body("{ "+c.query+" }", "")), `"handle"`, c.found)
		if err := timeSerially(ctx, c.what, 100, func(int) load.Request { return request }); err != nil {
			return err
		}
	}
	return nil
}

// fillPrivateLists has the idol block 5,000 users, the star mute them, and the columnist hide posts
// from them. It takes the star's latest followers, skipping those who also follow the idol. No
// other measurement uses these users.
func (k *kith) fillPrivateLists(ctx context.Context) error {
	var ids []string
	for after := "null"; len(ids) < idolFans+crowd; {
		page, err := k.ask(ctx, star, load.Body(`{ viewer { user { followers(first: 100, after: `+after+`) { nodes { id } `+pageInfo+` } } } }`, ""))
		if err != nil {
			return err
		}
		for _, found := range page.Get("viewer.user.followers.nodes.#.id").Array() {
			ids = append(ids, found.Raw)
		}
		after = page.Get("viewer.user.followers.pageInfo.endCursor").Raw
	}
	_, err := load.Plan{Connections: 6, Requests: 3 * crowd, Next: func(n int) load.Request {
		mutation := fmt.Sprintf(`mutation { %s(userId: %s) { id } }`, []string{"block", "mute", "hidePostsFrom"}[n%3], ids[idolFans+n/3])
		return k.Request([]int{idol, star, columnist}[n%3], load.Body(mutation, ""))
	}}.Run(ctx)
	return err
}
